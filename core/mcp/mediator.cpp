#include "core/mcp/mediator.h"

#include "core/agents/codingagent.h"
#include "core/agents/toolkind.h"
#include "core/json/parse.h"
#include "core/json/write.h"

#include <QRandomGenerator>

namespace tw::mcp {

Mediator::Mediator(Gate &gate, std::string server, std::string agent, Outlets outlets)
    : m_gate(gate)
    , m_server(std::move(server))
    , m_agent(std::move(agent))
    , m_session("mcp-"
                + QByteArray::number(QRandomGenerator::system()->generate64() | 1ULL << 63, 16).toStdString())
    , m_outlets(std::move(outlets))
    , m_tracker(std::bind_front(&Mediator::record, this))
{
}

Call Mediator::callTo(std::string_view tool) const
{
    Call call{.caller = m_agent, .session = m_session};
    identifyMcpTool(call, m_server, tool);
    return call;
}

void Mediator::fromClient(std::string_view line)
{
    if (trimmed(line).empty())
        return m_outlets.toServer(line);

    const ClientLine read = ClientLine::read(line);
    std::optional<std::string> refusal;
    for (const json::Value &message : messagesIn(read.value)) {
        if (hasMethod(message, "tools/call"))
            refusal = std::max(refusal, admit(message, read.flaw));
    }
    if (read.flaw && !refusal) {
        if (const Admission admission = m_gate.undecidable(*read.flaw); !admission.proceed)
            refusal = describeRefusal(admission.decision);
    }
    if (refusal)
        return refuse(read.value, "Toolwarden: " + *refusal);

    m_outlets.toServer(line);
    for (const json::Value &message : messagesIn(read.value)) {
        if (hasMethod(message, "tools/list") && message.find("id"))
            m_listRequests.insert(keyOfId(message["id"]));
        m_tracker.noteClientMessage(message);
    }
}

std::optional<std::string> Mediator::admit(const json::Value &request, const std::optional<Error> &flaw)
{
    const json::Value &params = request["params"];
    Call call = callTo(trimmed(params["name"].text()).empty() ? "(unnamed)" : params["name"].text());
    call.input = params["arguments"];
    // A JSON-RPC id restarts with each connection, and may even be used twice in one. Claude Code sends
    // the id that its hook and its history have, which makes all three one row.
    const auto resumed = params.find("requestState") || params.find("inputResponses")
                             ? m_tracker.takeResumed(call)
                             : std::nullopt;
    call.callId = resumed.value_or(std::string(params["_meta"]["claudecode/toolUseId"].text()));
    if (call.callId.empty())
        call.callId = m_session + ':' + std::to_string(++m_callCount);

    const Admission admission = m_gate.admit(
        call, {.source = "mcp", .introducesCaller = parseEnum<CodingAgent>(m_agent).has_value()}, flaw);
    if (admission.problem)
        m_outlets.warn(*admission.problem);
    if (!admission.proceed)
        return describeRefusal(admission.decision);
    if (admission.entry)
        m_tracker.begin(request, call, *admission.entry);
    return std::nullopt;
}

void Mediator::refuse(const json::Value &line, const std::string &text) const
{
    json::Array answers;
    for (const json::Value &message : messagesIn(line)) {
        if (!message.object())
            answers.push_back(protocolErrorFor({}, parseError, text));
        else if (message.find("id") && message.find("method"))
            answers.push_back(hasMethod(message, "tools/call")
                                  ? toolErrorFor(message, text)
                                  : protocolErrorFor(message["id"], invalidRequest, text));
    }
    if (!answers.empty())
        m_outlets.toClient(json::write(line.array() ? answers : answers.front()) + '\n');
}

bool Mediator::admitsOverlong()
{
    const Admission admission = m_gate.undecidable(callTooLarge());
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

    json::Value value = json::parseStored(line).value_or(json::Value());
    bool changed = false;
    for (json::Value &message : value.array() ? std::span(*value.array()) : std::span(&value, 1)) {
        if (!message.find("method") && m_listRequests.extract(keyOfId(message["id"])))
            changed |= hideTools(message);
    }
    if (mayBeList)
        m_outlets.toClient(changed ? json::write(value) + '\n' : line);
    for (const json::Value &message : messagesIn(value))
        m_tracker.noteServerMessage(message);
}

bool Mediator::hideTools(json::Value &message)
{
    json::Value *result = message.find("result");
    json::Value *tools = result ? result->find("tools") : nullptr;
    // Hiding is a courtesy; each call is decided all the same.
    const Result<const Decider *> decider = m_gate.decider();
    if (!tools || !tools->array() || !decider || (*decider)->rules().settings.mode == Mode::Observe)
        return false;
    return std::erase_if(
               *tools->array(),
               [&](const json::Value &tool) { return !(*decider)->couldAllow(callTo(tool["name"].text())); })
           > 0;
}

void Mediator::record(EntryId entry, ToolReport report)
{
    if (const Result<> recorded = m_gate.finish(entry, m_gate.scrubber().outcomeOf(std::move(report)));
        !recorded)
        m_outlets.warn(recorded.error());
}

} // namespace tw::mcp
