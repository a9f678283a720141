#include "core/mcp/mediator.h"

#include "core/agents/codingagent.h"
#include "core/base/webaddress.h"
#include "core/effects/namedfiles.h"
#include "core/json/parse.h"
#include "core/json/write.h"
#include "core/policy/toolkinds.h"

#include <QRandomGenerator>

namespace tw::mcp {
namespace {

/// Root can bring in a new baseline without a change to the store. Both numbers only rise.
std::int64_t revisionOf(const Rules &rules)
{
    return rules.revision + (rules.baseline ? rules.baseline->version : 0);
}

constexpr Milliseconds listCheckInterval{500};

Call inNewSession(Call origin)
{
    origin.session =
        "mcp-" + QByteArray::number(QRandomGenerator::system()->generate64() | 1ULL << 63, 16).toStdString();
    return origin;
}

/// A client listens for `list_changed` only if the server says that it sends any.
json::Value withListChanges(const json::Value &result)
{
    const json::Value &capabilities = result["capabilities"];
    return capabilities["tools"].isObject() ? result.with(
               "capabilities", capabilities.with("tools", capabilities["tools"].with("listChanged", true)))
                                            : result;
}

} // namespace

Mediator::Mediator(Gate &gate, Call origin, Outlets outlets)
    : m_gate(gate)
    , m_source{findCodingAgent(origin.caller) ? std::optional(tagsOfCodingAgent(origin.caller))
                                              : std::nullopt}
    , m_outlets(std::move(outlets))
    , m_tools(gate, inNewSession(std::move(origin)))
    , m_tracker(std::bind_front(&Mediator::record, this))
{
}

void Mediator::fromClient(std::string_view line)
{
    if (trimmed(line).empty())
        return m_outlets.toServer(line);

    const ClientLine read = ClientLine::read(line);
    std::optional<std::string> refusal;
    for (const json::Value &message : read.value.itemsOrSelf()) {
        if (!decidedMethodOf(message))
            continue;
        Pending pending = admit(message, read.flaw);
        // A call with a flaw, as any in a batch has, is never asked about.
        if (pending.admission.deadline) {
            pending.line = line;
            return m_held.push_back(std::move(pending));
        }
        refusal = std::max(refusal, conclude(pending));
    }
    if (read.flaw && !refusal) {
        if (const Admission admission = m_gate.undecidable(*read.flaw); !admission.proceed)
            refusal = describeRefusal(admission.decision);
    }
    if (refusal)
        return refuse(read.value, "Toolwarden: " + *refusal);

    m_outlets.toServer(line);
    for (const json::Value &message : read.value.itemsOrSelf())
        noteForwarded(message);
}

void Mediator::noteForwarded(const json::Value &message)
{
    const json::Value &params = message["params"];
    m_hasHandshake |= hasMethod(message, "initialize");
    if (message.find("id") && (hasMethod(message, "tools/list") || asksForInstructions(message)))
        m_awaitedDefinitions[keyOfId(message["id"])] = message;
    if (hasMethod(message, "subscriptions/listen") && params["notifications"]["toolsListChanged"].isTrue())
        m_listSubscriptions[keyOfId(message["id"])] = message["id"];
    if (hasMethod(message, "notifications/cancelled") && !params["requestId"].isNull()) {
        const std::string key = keyOfId(params["requestId"]);
        m_listSubscriptions.erase(key);
        withdrawHeld([&](const Pending &held) { return keyOfId(held.request["id"]) == key; });
    }
    m_tracker.noteClientMessage(message);
}

Call Mediator::callOf(const json::Value &request) const
{
    const json::Value &params = request["params"];
    const DecidedMethod &method = *decidedMethodOf(request);
    const bool isToolCall = hasMethod(request, "tools/call");
    Call call = m_tools.callTo(isToolCall ? params["name"].text() : method.name);
    if (isToolCall) {
        call.input = params["arguments"];
        return call;
    }
    call.input = json::Object{{std::string(method.subjectKey), params[method.subjectKey]}};
    if (params.find("arguments"))
        call.input = call.input.with("arguments", params["arguments"]);
    // A server that only cuts the scheme off takes the host for a path's start, and one may take a bare path.
    const std::string_view uri = call.input["uri"].text();
    const bool hasHost = lowered(uri.substr(0, 7)) == "file://" && !uri.substr(7).starts_with('/')
                         && !uri.substr(7).starts_with("localhost/");
    if (hasHost || (!uri.empty() && !contains(uri.substr(0, uri.find('/')), ":")))
        call.input = call.input.with("path", percentDecoded(uri.substr(hasHost ? 7 : 0)));
    if (pathOfFileUrl(uri) || call.input.find("path"))
        call.targetTags->emplace_back(kinds::fileRead);
    return call;
}

Mediator::Pending Mediator::admit(const json::Value &request, std::optional<Error> flaw)
{
    const json::Value &params = request["params"];
    Call call = callOf(request);
    const Result<const Decider *> decider = m_gate.decider();
    const std::int64_t revision = decider ? revisionOf((*decider)->rules()) : -1;
    const auto resumed = !flaw && (params.find("requestState") || params.find("inputResponses"))
                             ? m_tracker.takeResumed(call)
                             : std::nullopt;
    // It was let through and counted once. Only a rule that has come to deny it since stops it now.
    if (resumed && (resumed->revision == revision || m_gate.check(call).decision.action != Action::Deny)) {
        call.callId = resumed->callId;
        return {std::move(call), {.proceed = true, .entry = resumed->entry}, request, revision};
    }
    // A JSON-RPC id restarts with each connection, and may even be used twice in one. Claude Code and Codex
    // send the id that their hook and their history have, which makes all three one row.
    const json::Value &meta = params["_meta"];
    call.callId = resumed ? resumed->callId
                          : std::string(meta[meta.find("callId") ? "callId" : "claudecode/toolUseId"].text());
    if (call.callId.empty())
        call.callId = std::to_string(++m_callCount) + '@' + call.session;

    McpSource source = m_source;
    const Result<bool> hasChanged = m_tools.hasChanged(call.function);
    source.hasChangedTool = hasChanged.value_or(false);
    if (!hasChanged && !flaw)
        flaw = hasChanged.error();
    Admission admission = m_gate.admit(call, source, flaw);
    return {std::move(call), std::move(admission), request, revision};
}

std::optional<std::string> Mediator::conclude(const Pending &pending)
{
    const Admission &admission = pending.admission;
    if (admission.problem)
        m_outlets.warn(*admission.problem);
    if (!admission.proceed)
        return describeRefusal(admission.decision);
    if (admission.entry)
        m_tracker.begin(pending.request, pending.call,
                        {*admission.entry, pending.call.callId, pending.revision});
    return std::nullopt;
}

Milliseconds Mediator::pollInterval() const
{
    return isHolding() ? Gate::answerPollInterval : m_tools.isEmpty() ? Milliseconds(-1) : listCheckInterval;
}

void Mediator::poll()
{
    settleHeld();
    const auto time = std::chrono::steady_clock::now();
    if (m_tools.isEmpty() || time - m_listCheckedAt < listCheckInterval)
        return;
    m_listCheckedAt = time;
    if (m_tools.hasBecomeStale())
        announceChangedList();
}

/// Without a handshake, a client is sent only the notifications that it has subscribed to.
void Mediator::announceChangedList() const
{
    const json::Value notice =
        json::Object{{"jsonrpc", "2.0"}, {"method", "notifications/tools/list_changed"}};
    if (m_hasHandshake)
        m_outlets.toClient(json::write(notice) + '\n');
    for (const auto &[key, id] : m_listSubscriptions) {
        const json::Object meta{{"io.modelcontextprotocol/subscriptionId", id}};
        m_outlets.toClient(json::write(notice.with("params", json::Object{{"_meta", meta}})) + '\n');
    }
}

void Mediator::settleHeld()
{
    for (Pending &held : m_held) {
        m_gate.settle(held.admission, m_source);
        if (held.admission.deadline)
            continue;
        if (const std::optional<std::string> refusal = conclude(held))
            refuse(held.request, "Toolwarden: " + *refusal);
        else
            m_outlets.toServer(held.line);
    }
    std::erase_if(m_held, [](const Pending &held) { return !held.admission.deadline; });
}

void Mediator::withdrawHeld(const std::function<bool(const Pending &)> &isMeant)
{
    for (Pending &held : m_held) {
        if (isMeant(held))
            m_gate.settle(held.admission, m_source, true);
    }
    std::erase_if(m_held, isMeant);
}

void Mediator::serverEnded(const std::string &cause)
{
    withdrawHeld([](const Pending &) { return true; });
    m_tracker.endAll(cause);
}

void Mediator::refuse(const json::Value &line, const std::string &text) const
{
    json::Array answers;
    for (const json::Value &message : line.itemsOrSelf()) {
        if (!message.isObject())
            answers.push_back(protocolErrorFor({}, parseError, text));
        else if (message.find("id") && message.find("method"))
            answers.push_back(hasMethod(message, "tools/call")
                                  ? toolErrorFor(message, text)
                                  : protocolErrorFor(message["id"], invalidRequest, text));
    }
    if (!answers.empty())
        m_outlets.toClient(json::write(line.isArray() ? answers : answers.front()) + '\n');
}

bool Mediator::admitsOverlong()
{
    const Admission admission = m_gate.undecidable(callTooLarge(), McpSource());
    m_outlets.warn(*admission.problem);
    if (!admission.proceed)
        refuse({}, "Toolwarden: " + describeRefusal(admission.decision));
    return admission.proceed;
}

void Mediator::fromServer(std::string_view line)
{
    const Result<json::Value> value = json::parseStored(line);
    if (!value)
        return admitsUnreadable(line, value.error()) ? m_outlets.toClient(line) : void();

    const bool wasAwaited = !m_awaitedDefinitions.empty();
    const std::optional<json::Value> changed =
        value->isArray() ? value->withItemsReplaced(std::bind_front(&Mediator::screen, this))
                         : screen(*value);
    // Of two equal keys, the client might take another than the one that was compared.
    const bool isAmbiguous = wasAwaited && !json::parse(line);
    m_outlets.toClient(changed || isAmbiguous ? json::write(changed.value_or(*value)) + '\n' : line);
    for (const json::Value &message : value->itemsOrSelf())
        m_tracker.noteServerMessage(message);
}

bool Mediator::admitsUnreadable(std::string_view line, const Error &cause)
{
    // Servers also print plain text by mistake, which no client takes for an answer.
    if (m_awaitedDefinitions.empty() || !isOneOf(trimmed(line).substr(0, 1), {"{", "["}))
        return true;
    const Admission admission = m_gate.undecidable(cause.within("the server's answer cannot be read"));
    m_outlets.warn(*admission.problem);
    if (admission.proceed)
        return true;
    for (const auto &[key, request] : std::exchange(m_awaitedDefinitions, {}))
        refuse(request, "Toolwarden: " + describeRefusal(admission.decision));
    return false;
}

std::optional<json::Value> Mediator::screen(const json::Value &message)
{
    if (m_tracker.awaits(message["id"]))
        return std::nullopt;
    const bool isAnswer = !message.find("method");
    const auto awaited = m_awaitedDefinitions.extract(isAnswer ? keyOfId(message["id"]) : "");
    m_listSubscriptions.erase(isAnswer ? keyOfId(message["id"]) : "");

    // Clients pair ids loosely, "1" with 1 for one, so an answer is known by its shape as well.
    const json::Value &result = message["result"];
    Result<json::Value> screened = result;
    if (result["tools"].isArray())
        screened = m_tools.screenPage(result);
    if (screened && result.isObject()
        && (result.find("instructions") || (awaited && asksForInstructions(awaited.mapped()))))
        screened = m_tools.screenInstructions(*screened);
    if (!screened) {
        const Admission admission = m_gate.undecidable(screened.error());
        m_outlets.warn(*admission.problem);
        if (!admission.proceed)
            return protocolErrorFor(message["id"], internalError,
                                    "Toolwarden: " + describeRefusal(admission.decision));
        screened = result;
    }
    if (awaited && hasMethod(awaited.mapped(), "initialize"))
        screened = withListChanges(*screened);
    return *screened == result ? std::nullopt : std::optional(message.with("result", *screened));
}

void Mediator::record(EntryId entry, ToolReport report)
{
    if (const Result<> recorded = m_gate.finish(entry, m_gate.scrubber().outcomeOf(std::move(report)));
        !recorded)
        m_outlets.warn(recorded.error());
}

} // namespace tw::mcp
