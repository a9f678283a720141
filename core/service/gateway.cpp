#include "core/service/gateway.h"

#include "core/http/fetch.h"
#include "core/json/write.h"
#include "core/store/search/auditsearch.h"

#include <QUuid>

namespace tw::service {
namespace {

constexpr std::int64_t maxPendingCalls = 1024;
constexpr std::int64_t maxPendingCallsPerTarget = 256;
constexpr std::size_t maxHeldCalls = 256;
constexpr std::size_t maxHeldCallBytes = 64 << 20;
constexpr std::size_t smallReplyBytes = 256 << 10;
constexpr std::size_t maxHeldReplyBytes = 32 << 20;
constexpr std::chrono::hours asyncCallbackTimeout{1};

std::string randomId(const char *prefix)
{
    return prefix + QUuid::createUuid().toString(QUuid::Id128).toStdString();
}

Result<Call> readGatewayCall(const Exchange &exchange, const Caller &caller)
{
    const std::string &name = exchange.parameter;
    const std::size_t dot = name.find('.');
    if (std::ranges::count(name, '.') != 1 || dot == 0 || trimmed(name.substr(dot + 1)).empty())
        return invalid("the target " + quote(name) + " must be an agent, one dot and a function");
    // Policies compare trimmed names, so space around one would reach the agent unjudged.
    if (trimmed(name.substr(dot + 1)) != name.substr(dot + 1)
        || name.find_first_of("/\\;?#%") != std::string::npos)
        return invalid("the target " + quote(name) + " has characters that could make it mean another");
    TW_ASSIGN(const json::Value body, exchange.json());
    for (const json::Member &member : body.members()) {
        if (!body.find("input") && !isOneOf(member.key, {"context", "webhook"}))
            return invalid("the arguments go under \"input\"; the body has " + quote(member.key)
                           + " instead");
    }
    if (!body["input"].isNull() && !body["input"].isObject())
        return invalidField("input", "must be a JSON object, not " + std::string(body["input"].typeName()));
    // AgentField's SDK would run the function with "event" in place of the arguments that were judged.
    if (body["input"].find("event") && body["input"].find("_meta"))
        return invalidField(
            "input",
            R"(must not have both "event" and "_meta", which the target would unwrap as a trigger's envelope)");
    return Call{.function = name.substr(dot + 1),
                .input = body["input"].isNull() ? json::Object() : body["input"],
                .caller = caller.id,
                .target = name.substr(0, dot),
                .session = std::string(exchange.request.header("X-Session-ID"))};
}

/// Why a call cannot reach its target, whatever the policies say.
std::optional<std::pair<std::string, http::Response>> obstacleTo(const Call &call, const Agent *target)
{
    const auto obstacle = [&](int status, const char *code, const std::string &cause) {
        const std::string message = "the agent " + quote(call.target) + ' ' + cause;
        return std::pair(message,
                         http::errorResponse(status, code, message, {{"target_agent_id", call.target}}));
    };
    if (!target)
        return obstacle(403, "target_resolution_failed", "is not known");
    if (target->isBarred() || (target->pending && target->approvedTags.empty()))
        return obstacle(503, "agent_pending_approval", "is not approved");
    if (target->url.empty())
        return obstacle(403, "target_resolution_failed", "has no URL");
    return std::nullopt;
}

/// What a person said, or that nobody did, is meant for the agent.
std::string approvalOf(const Admission &admission)
{
    const std::string &reason = admission.decision.reason;
    return reason.substr(std::min(reason.size(), admission.askedReasonSize + 2));
}

http::Response denialOf(const Admission &admission)
{
    if (admission.decision.action == Action::Ask)
        return http::errorResponse(403, "access_denied", accessDenied, {{"approval", approvalOf(admission)}});
    if (admission.decision.byDefault)
        return http::errorResponse(
            403, "no_policy_matched",
            "no access policy matches this request; see server logs for the unmatched tuple");
    return http::errorResponse(403, "access_denied", accessDenied);
}

http::Request forwardedRequest(const Execution &execution, const http::Request &original,
                               const json::Value &input)
{
    http::Request request{{{{"X-Run-ID", execution.runId},
                            {"X-Workflow-ID", execution.runId},
                            {"X-Execution-ID", execution.id},
                            {"X-Target-DID", percentEncoded(execution.target)}},
                           json::write(input)},
                          "POST",
                          '/' + execution.type + "s/" + percentEncoded(execution.function)};
    if (!execution.caller.empty())
        request.headers.push_back({"X-Caller-DID", percentEncoded(execution.caller)});
    for (const char *name : {"X-Parent-Execution-ID", "X-Session-ID", "X-Actor-ID"}) {
        if (const std::string_view value = original.header(name); !value.empty())
            request.headers.push_back({name, std::string(value)});
    }
    return request;
}

/// A target that has answered cannot be made not to have, so a failure here changes no reply.
void recordEnding(Gate &gate, const Execution &execution, const Ending &ending)
{
    if (execution.entry && gate.decider())
        std::ignore =
            gate.finish(*execution.entry, {.status = ending.error ? Status::Error : Status::Ok,
                                           .result = gate.scrubber().json(valueOf(ending.result)),
                                           .error = ending.error,
                                           .durationMs = (ending.time - execution.startedAt).count()});
}

Result<Entry> gatewayEntry(Gate &gate, const std::string &id)
{
    TW_TRY(gate.decider());
    Result<Entry> entry = AuditSearch(gate.store()).entry(Execution::entryOf(id).value_or(EntryId()));
    if (entry ? entry->source != GatewaySource::name
                    || (entry->status == Status::Denied && entry->decision != Action::Ask)
              : entry.error().code == ErrorCode::NotFound)
        return fail(ErrorCode::NotFound, "there is no execution " + quote(id));
    return entry;
}

} // namespace

struct Gateway::Admitted {
    Execution execution;
    WebAddress address;
    http::Request request;
    std::optional<Ending> refusal;
};

void Gateway::addRoutes(Routes &routes)
{
    const auto add = [&](const char *method, const char *path, Dispatcher::AgentWork work) {
        routes.push_back({method, path, Access::Agent, m_dispatcher.forAgent(std::move(work))});
    };
    add("POST", "/api/v1/execute/{target}", std::bind_front(&Gateway::admit, this, CallMode::Sync));
    add("POST", "/api/v1/execute/async/{target}", std::bind_front(&Gateway::admit, this, CallMode::Async));
    add("GET", "/api/v1/executions/{id}", std::bind_front(&Gateway::showStatus, this));
    add("POST", "/api/v1/executions/{id}/status", std::bind_front(&Gateway::takeCallback, this));
}

Result<Dispatcher::Continuation> Gateway::admit(CallMode mode, Gate &gate, const Caller &caller,
                                                const ExchangePtr &exchange)
{
    const Result<Call> call = readGatewayCall(*exchange, caller);
    if (!call)
        return replying(exchange, http::errorResponse(400, call.error().message, call.error().message,
                                                      {{"error_category", "bad_request"}}));
    TW_ASSIGN(const Decider *decider, gate.decider());
    const Agent *known = decider->rules().findAgent(call->target);
    const Agent target = known ? *known : Agent();
    const auto obstacle = obstacleTo(*call, known);
    const GatewaySource source;
    Admission admission = gate.admit(*call, source);
    Admitted admitted = prepare(*call, target, admission, exchange->request);
    if (obstacle) {
        // Nobody is asked about a call that could not run anyway.
        gate.settle(admission, source, true);
        if (admission.proceed)
            recordEnding(gate, admitted.execution, {.error = obstacle->first});
        return replying(exchange, obstacle->second);
    }
    if (admission.deadline && mode == CallMode::Async)
        return hold(std::move(admitted), std::move(admission), exchange);
    return m_dispatcher.whenSettled(gate, exchange, std::move(admission), source,
                                    [this, shared = std::make_shared<Admitted>(std::move(admitted)), exchange,
                                     mode](Gate &, const Admission &settled) -> Dispatcher::Continuation {
                                        if (!settled.proceed)
                                            return replying(exchange, denialOf(settled));
                                        return [this, shared, exchange, mode] {
                                            launch(std::move(*shared), exchange, mode);
                                        };
                                    });
}

Gateway::Admitted Gateway::prepare(const Call &call, const Agent &target, const Admission &admission,
                                   const http::Request &request)
{
    const std::string_view runId = request.header("X-Run-ID");
    const bool isSkill = std::ranges::count(target.skills, call.function) > 0;
    Admitted admitted{
        {.id = admission.entry ? Execution::idOf(*admission.entry) : randomId("exec_unrecorded_"),
         .runId = runId.empty() ? randomId("run_") : std::string(runId),
         .caller = call.caller,
         .target = call.target,
         .function = call.function,
         .type = isSkill ? "skill" : "reasoner",
         .entry = admission.entry,
         .isHeld = admission.deadline.has_value()}};
    if (!isSkill && !(target.reasoners.empty() && target.skills.empty())
        && std::ranges::count(target.reasoners, call.function) == 0)
        admitted.refusal = {.error = "the agent has no function " + quote(call.function),
                            .httpStatus = 400,
                            .category = "bad_request"};
    admitted.address = parseWebAddress(target.url).value_or(WebAddress());
    admitted.request = forwardedRequest(admitted.execution, request, call.input);
    return admitted;
}

/// An SDK gives up on a slow submit and sends it again, so the wait for a person comes after the 202.
Dispatcher::Continuation Gateway::hold(Admitted admitted, Admission admission, const ExchangePtr &exchange)
{
    return [this, admitted = std::move(admitted), admission = std::move(admission), exchange] {
        const std::size_t bytes = exchange->request.body.size();
        std::size_t heldBytes = bytes;
        for (const auto &[id, held] : m_held)
            heldBytes += held.bytes;
        const bool hasRoom = m_held.size() < maxHeldCalls && heldBytes <= maxHeldCallBytes;
        if (hasRoom)
            m_held[admitted.execution.id] = {admitted.execution, bytes};
        exchange->reply(hasRoom ? admitted.execution.queuedResponse()
                                : http::errorResponse(429, "too many calls wait for a person",
                                                      "too many calls wait for a person",
                                                      {{"error_category", "concurrency_limit"}}));
        // The caller polls on other connections, so the end of this one withdraws nothing.
        const auto settle = [hasRoom](Gate &gate, Admission &waiting, bool) {
            gate.settle(waiting, GatewaySource(), !hasRoom);
            return !waiting.deadline;
        };
        const auto then = [this, shared = std::make_shared<Admitted>(admitted)](Gate &,
                                                                                const Admission &settled) {
            return [this, shared, settled] { release(std::move(*shared), settled); };
        };
        m_dispatcher.gateFor(bytes).run([=, this](Gate &gate) {
            return m_dispatcher.whenSettled<Admission>(gate, exchange, admission, settle, then);
        });
    };
}

void Gateway::release(Admitted admitted, const Admission &admission)
{
    m_held.erase(admitted.execution.id);
    if (admission.proceed)
        return launch(std::move(admitted), {}, CallMode::Async);
    admitted.execution.ending = {.error = accessDenied + (": " + approvalOf(admission))};
    m_recent.add(std::move(admitted.execution));
}

void Gateway::launch(Admitted admitted, const ExchangePtr &exchange, CallMode mode)
{
    const std::string id = admitted.execution.id;
    // A wait for a person is no part of a call's duration.
    if (std::exchange(admitted.execution.isHeld, false))
        admitted.execution.startedAt = now();
    const auto toSameTarget =
        std::ranges::count(m_pending, admitted.execution.target, [](const auto &each) -> const std::string & {
            return each.second.execution.target;
        });
    if (std::ssize(m_pending) >= maxPendingCalls || toSameTarget >= maxPendingCallsPerTarget)
        admitted.refusal = {
            .error = "too many calls are running", .httpStatus = 429, .category = "concurrency_limit"};

    PendingCall &pending = m_pending[id] = {std::move(admitted.execution), exchange,
                                            decltype(PendingCall::scope)(new QObject(this))};
    if (admitted.refusal)
        return end(id, 0, [refusal = *admitted.refusal] { return refusal; });
    if (mode == CallMode::Async && exchange)
        std::exchange(pending.waiter, {})->reply(pending.execution.queuedResponse());

    const Milliseconds timeout =
        mode == CallMode::Async ? std::max<Milliseconds>(asyncCallbackTimeout, m_timeout) : m_timeout;
    QTimer::singleShot(timeout, Qt::PreciseTimer, pending.scope.get(), [this, id, timeout] {
        end(id, 0, [timeout] {
            return Ending{.error = "the agent gave no result within " + formatDuration(timeout),
                          .httpStatus = 504,
                          .category = "agent_timeout"};
        });
    });
    http::Fetch::start(
        pending.scope.get(), std::move(admitted.address), std::move(admitted.request), m_timeout,
        [this, id](Result<http::Response> answer) {
            // After a 202 the result comes by callback.
            if (const std::size_t bytes = answer ? answer->body.size() : 0; !answer || answer->status != 202)
                end(id, bytes, [answer = std::move(answer)] { return Ending::ofAnswer(answer); });
            else
                forgetReply(id);
        },
        std::bind_front(&Gateway::hasRoomForReply, this, id));
}

bool Gateway::hasRoomForReply(const std::string &id, std::size_t bytesSoFar)
{
    if (bytesSoFar <= smallReplyBytes || !m_pending.contains(id))
        return true;
    const auto known = std::ranges::find(m_largeReplies, id, &LargeReply::id);
    (known == m_largeReplies.end() ? m_largeReplies.emplace_back(LargeReply{id}) : *known).bytes = bytesSoFar;
    std::size_t total = 0;
    for (const LargeReply &reply : m_largeReplies)
        total += reply.bytes;
    // The oldest always goes on, or a set of half-read replies would wait for each other.
    return total < maxHeldReplyBytes || m_largeReplies.front().id == id;
}

void Gateway::forgetReply(const std::string &id)
{
    std::erase_if(m_largeReplies, [&](const LargeReply &reply) { return reply.id == id; });
}

void Gateway::end(const std::string &id, std::size_t bytes, std::function<Ending()> makeEnding,
                  std::function<void()> then)
{
    const auto found = m_pending.find(id);
    if (found == m_pending.end() || std::exchange(found->second.isEnding, true))
        return then ? then() : void();

    m_dispatcher.gateFor(bytes).run([this, execution = found->second.execution,
                                     makeEnding = std::move(makeEnding),
                                     then = std::move(then)](Gate &gate) -> Dispatcher::Continuation {
        Ending ending = makeEnding();
        recordEnding(gate, execution, ending);
        return [this, key = execution.id, ending = std::move(ending), then]() mutable {
            PendingCall pending = std::move(m_pending.extract(key).mapped());
            forgetReply(key);
            pending.execution.ending = std::move(ending);
            if (pending.waiter)
                pending.waiter->reply(pending.execution.finalResponse());
            m_recent.add(std::move(pending.execution));
            if (then)
                then();
        };
    });
}

const Execution *Gateway::find(const std::string &id) const
{
    if (const auto held = m_held.find(id); held != m_held.end())
        return &held->second.execution;
    const auto pending = m_pending.find(id);
    return pending == m_pending.end() ? m_recent.find(id) : &pending->second.execution;
}

Result<Dispatcher::Continuation> Gateway::showStatus(Gate &gate, const Caller &caller,
                                                     const ExchangePtr &exchange)
{
    return [this, caller, exchange, stored = gatewayEntry(gate, exchange->parameter)] {
        const Execution *execution = find(exchange->parameter);
        if (!execution && !stored)
            return exchange->reply(fail(stored.error()));
        const Execution shown = execution ? *execution : Execution::ofEntry(*stored);
        const bool isParty = caller.mayActAs(shown.caller) || caller.mayActAs(shown.target);
        exchange->reply(isParty ? shown.statusResponse() : notYours("that execution"));
    };
}

Result<Dispatcher::Continuation> Gateway::takeCallback(Gate &gate, const Caller &caller,
                                                       const ExchangePtr &exchange)
{
    TW_ASSIGN(const json::Value body, exchange->json());
    TW_ASSIGN(const std::optional<Ending> ending, Ending::ofCallback(body));
    const Result<Entry> stored = gatewayEntry(gate, exchange->parameter);
    if (stored && stored->status == Status::Waiting)
        return fail(ErrorCode::NotFound, "the execution " + quote(exchange->parameter) + " has not started");
    // The service that forwarded the call may have been restarted since.
    if (stored && ending && !hasEnded(stored->status) && caller.mayActAs(stored->target.value_or("")))
        recordEnding(gate, Execution::ofEntry(*stored), *ending);

    return [this, caller, exchange, ending, stored] {
        const Execution *execution = find(exchange->parameter);
        if (!execution && !stored)
            return exchange->reply(fail(stored.error()));
        if (!caller.mayActAs(execution ? execution->target : stored->target.value_or("")))
            return exchange->reply(notYours("that execution"));
        const Dispatcher::Continuation acknowledge = replying(
            exchange,
            http::jsonResponse(200, json::Object{{"success", true}, {"execution_id", exchange->parameter}}));
        if (!ending)
            return acknowledge();
        end(
            exchange->parameter, exchange->request.body.size(), [ending] { return *ending; }, acknowledge);
    };
}

} // namespace tw::service
