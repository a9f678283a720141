#include "core/gate/filter.h"
#include "core/json/objectreader.h"
#include "core/policy/toolkinds.h"
#include "core/service/routes.h"
#include "core/store/search/auditsearch.h"

namespace tw::service {
namespace {

const Agent *agentLike(const Rules &rules, const std::string &name)
{
    if (const Agent *exact = rules.findAgent(name); exact || name.empty())
        return exact;
    const auto alike = std::ranges::find(rules.agents, normalizedName(name),
                                         [](const Agent &agent) { return normalizedName(agent.id); });
    return alike == rules.agents.end() ? nullptr : &*alike;
}

/// Takes out of a call what is not its sender's to state.
Result<> applyCallerIdentity(Call &call, const Caller &caller, Gate &gate)
{
    if (caller.trusted) {
        call.caller = call.caller.empty() ? caller.id : call.caller;
        return {};
    }
    call.caller = caller.id;
    call.callerTags.reset();
    TW_ASSIGN(const Decider *decider, gate.decider());
    // Neither another spelling nor tags of its own may shed those that this store or its team has registered.
    std::optional<Strings> registered;
    for (const Decider *each : {decider, decider->baseline()}) {
        const Agent *target = each ? agentLike(each->rules(), call.target) : nullptr;
        if (!target)
            continue;
        call.target = target->id;
        std::ranges::copy(target->approvedTags,
                          std::back_inserter(registered ? *registered : registered.emplace()));
    }
    if (registered && call.targetTags) {
        std::erase_if(*call.targetTags, std::not_fn(isToolKind));
        std::ranges::copy(*registered, std::back_inserter(*call.targetTags));
    }
    return {};
}

http::Response answerTo(const Admission &admission)
{
    // The client hears of a question only once it has been answered.
    Decision decision = admission.decision;
    if (decision.action == Action::Ask)
        decision.action = admission.proceed ? Action::Allow : Action::Deny;
    json::Object answer = toJson(decision);
    answer.push_back({"proceed", admission.proceed});
    answer.push_back({"id", admission.entry ? json::Value(number(*admission.entry)) : json::Value()});
    answer.push_back({"effects", toJson(admission.effects)});
    if (admission.problem)
        answer.push_back({"error", admission.problem->message});
    return http::jsonResponse(200, std::move(answer));
}

Result<Dispatcher::Continuation> checkCall(Dispatcher &dispatcher, Gate &gate, const Caller &caller,
                                           const ExchangePtr &exchange)
{
    TW_ASSIGN(Call call, parseCall(exchange->request.body).within("the body"));
    TW_TRY(applyCallerIdentity(call, caller, gate));
    const HttpSource source;
    return dispatcher.whenSettled(gate, exchange, gate.admit(call, source), source,
                                  [exchange](Gate &, const Admission &admission) {
                                      // The gate's thread is the busier one, so the answer is written on the
                                      // other.
                                      return [exchange, admission] { exchange->reply(answerTo(admission)); };
                                  });
}

Result<Outcome> readOutcome(const json::Value &body, const Scrubber &scrubber)
{
    Outcome outcome;
    std::optional<Status> status;
    json::ObjectReader reader(body);
    reader.read("status", status);
    scrubber.setResult(outcome, reader.take("result"));
    reader.read("error", outcome.error);
    reader.read("exit_code", outcome.exitCode);
    reader.read("duration_ms", outcome.durationMs);
    TW_TRY(reader.finish());
    outcome.status =
        status.value_or(outcome.error || outcome.exitCode.value_or(0) != 0 ? Status::Error : Status::Ok);
    if (outcome.status != Status::Ok && outcome.status != Status::Error)
        return invalidField("status", "must be ok or error");
    if (outcome.durationMs.value_or(0) < 0)
        return invalidField("duration_ms", "must not be negative");
    return outcome;
}

Result<http::Response> recordResult(Gate &gate, const Caller &caller, const Exchange &exchange)
{
    const auto id = parseInteger(exchange.parameter);
    if (!id)
        return http::errorResponse(400, "invalid_id", quote(exchange.parameter) + " is not a call's id");
    TW_ASSIGN(const json::Value body, exchange.json());
    TW_TRY(gate.decider());
    TW_ASSIGN(const Entry entry, AuditSearch(gate.store()).entry(EntryId(*id)));
    if (entry.source != HttpSource::name || !caller.mayActAs(entry.caller.value_or("")))
        return notYours("that call");
    TW_ASSIGN(Outcome outcome, readOutcome(body, gate.scrubber()));
    if (entry.status != Status::Running && entry.status != Status::NoResult)
        return fail(ErrorCode::Conflict, "the call's status is already " + std::string(nameOf(entry.status)));

    const Status status = outcome.status;
    TW_TRY(gate.finish(entry.id, std::move(outcome)));
    return http::jsonResponse(200, json::Object{{"success", true}, {"id", *id}, {"status", nameOf(status)}});
}

Result<Dispatcher::Continuation> filterCalls(Dispatcher &dispatcher, Gate &gate, const Caller &caller,
                                             const ExchangePtr &exchange)
{
    const http::Request &request = exchange->request;
    for (const http::Header &parameter : request.parameters()) {
        if (!isOneOf(parameter.name, {"allowlist", "with_errors", "session"}))
            return invalid("the parameter " + quote(parameter.name)
                           + " is not one of allowlist, with_errors, session");
    }
    const std::optional<std::string> allowlist = request.parameter("allowlist");
    if (allowlist) {
        TW_ASSIGN(const Decider *decider, gate.decider());
        TW_TRY(requireByName(decider->rules().allowlists, *allowlist));
    }
    const Call origin{.caller = caller.id, .session = request.parameter("session").value_or("")};
    TW_ASSIGN(CallFilter filter, CallFilter::admit(gate, request.body, allowlist, origin).within("the body"));
    const bool withErrors = !isOneOf(request.parameter("with_errors").value_or("false"), {"false", "0"});
    return dispatcher.whenSettled<CallFilter>(
        gate, exchange, std::move(filter),
        [](Gate &same, CallFilter &calls, bool withdraw) { return calls.settle(same, withdraw); },
        [exchange, withErrors](Gate &, const CallFilter &calls) {
            return replying(exchange, http::jsonTextResponse(200, calls.toJsonText(withErrors)));
        });
}

} // namespace

void addCheckRoutes(Routes &routes, Dispatcher &dispatcher)
{
    routes.insert(routes.end(),
                  {{"POST", "/api/v1/check", Access::Agent,
                    dispatcher.forAgent(std::bind_front(checkCall, std::ref(dispatcher)))},
                   {"POST", "/api/v1/calls/{id}/result", Access::Agent,
                    dispatcher.answeringAgent(recordResult), "store_failed", "already_finished"},
                   {"POST", "/api/v1/filter", Access::Agent,
                    dispatcher.forAgent(std::bind_front(filterCalls, std::ref(dispatcher)))}});
}

} // namespace tw::service
