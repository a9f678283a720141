#include "core/mcp/mediator.h"

#include "core/agents/codingagent.h"
#include "core/agents/toolkind.h"
#include "core/json/parse.h"
#include "core/json/write.h"
#include "core/rules/localfacts.h"

#include <QRandomGenerator>

namespace tw::mcp {

Mediator::Mediator(Gate &gate, Call origin, Outlets outlets)
    : m_gate(gate)
    , m_origin(std::move(origin))
    , m_source{findCodingAgent(m_origin.caller) ? std::optional(tagsOfCodingAgent(m_origin.caller))
                                                : std::nullopt}
    , m_outlets(std::move(outlets))
    , m_tracker(std::bind_front(&Mediator::record, this))
{
    m_origin.session =
        "mcp-" + QByteArray::number(QRandomGenerator::system()->generate64() | 1ULL << 63, 16).toStdString();
}

Call Mediator::callTo(std::string_view tool) const
{
    Call call = m_origin;
    identifyMcpTool(call, m_origin.target, tool);
    return call;
}

void Mediator::fromClient(std::string_view line)
{
    if (trimmed(line).empty())
        return m_outlets.toServer(line);

    const ClientLine read = ClientLine::read(line);
    std::optional<std::string> refusal;
    for (const json::Value &message : read.value.itemsOrSelf()) {
        if (!hasMethod(message, "tools/call"))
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
    for (const json::Value &message : read.value.itemsOrSelf()) {
        if (hasMethod(message, "tools/list") && message.find("id"))
            m_listRequests.insert(keyOfId(message["id"]));
        if (hasMethod(message, "notifications/cancelled"))
            withdrawHeld([&](const Pending &held) {
                return keyOfId(held.request["id"]) == keyOfId(message["params"]["requestId"]);
            });
        m_tracker.noteClientMessage(message);
    }
}

Mediator::Pending Mediator::admit(const json::Value &request, const std::optional<Error> &flaw)
{
    const json::Value &params = request["params"];
    Call call = callTo(trimmed(params["name"].text()).empty() ? unnamedFunction : params["name"].text());
    call.input = params["arguments"];
    // A JSON-RPC id restarts with each connection, and may even be used twice in one. Claude Code and Codex
    // send the id that their hook and their history have, which makes all three one row.
    const auto resumed = params.find("requestState") || params.find("inputResponses")
                             ? m_tracker.takeResumed(call)
                             : std::nullopt;
    const json::Value &meta = params["_meta"];
    call.callId =
        resumed.value_or(std::string(meta[meta.find("callId") ? "callId" : "claudecode/toolUseId"].text()));
    if (call.callId.empty())
        call.callId = std::to_string(++m_callCount) + '@' + call.session;

    Admission admission = m_gate.admit(call, m_source, flaw);
    return {std::move(call), std::move(admission), request};
}

std::optional<std::string> Mediator::conclude(const Pending &pending)
{
    const Admission &admission = pending.admission;
    if (admission.problem)
        m_outlets.warn(*admission.problem);
    if (!admission.proceed)
        return describeRefusal(admission.decision);
    if (admission.entry)
        m_tracker.begin(pending.request, pending.call, *admission.entry);
    return std::nullopt;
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
    // Unless it might need changing, the client gets it before it is read.
    const bool mayBeList = !m_listRequests.empty();
    if (!mayBeList)
        m_outlets.toClient(line);
    if (!mayBeList && m_tracker.isIdle())
        return;

    const json::Value value = json::parseStored(line).value_or(json::Value());
    const auto filterIfList = [this](const json::Value &message) {
        const bool isList = !message.find("method") && m_listRequests.extract(keyOfId(message["id"]));
        return isList ? withoutHiddenTools(message) : std::nullopt;
    };
    const std::optional<json::Value> changed =
        value.isArray() ? value.withItemsReplaced(filterIfList) : filterIfList(value);
    if (mayBeList)
        m_outlets.toClient(changed ? json::write(*changed) + '\n' : line);
    for (const json::Value &message : value.itemsOrSelf())
        m_tracker.noteServerMessage(message);
}

std::optional<json::Value> Mediator::withoutHiddenTools(const json::Value &message)
{
    // Hiding is a courtesy; each call is decided all the same.
    const Result<const Decider *> decider = m_gate.decider();
    if (!decider || (*decider)->rules().settings.mode == Mode::Observe)
        return std::nullopt;
    const std::span<const json::Value> tools = message["result"]["tools"].items();
    json::Array shown;
    std::ranges::copy_if(tools, std::back_inserter(shown), [&](const json::Value &tool) {
        return (*decider)->couldAllow(callTo(tool["name"].text()), currentFacts());
    });
    if (shown.size() == tools.size())
        return std::nullopt;
    return message.with("result", message["result"].with("tools", std::move(shown)));
}

void Mediator::record(EntryId entry, ToolReport report)
{
    if (const Result<> recorded = m_gate.finish(entry, m_gate.scrubber().outcomeOf(std::move(report)));
        !recorded)
        m_outlets.warn(recorded.error());
}

} // namespace tw::mcp
