#include "core/agents/hooks/hook.h"

#include "core/json/parse.h"
#include "core/json/write.h"

namespace tw {
namespace {

/// In any dialect, since one agent may run the hooks that were set up for another.
bool isAfterEvent(const std::string &name)
{
    return isOneOf(name, {"posttooluse", "posttoolusefailure", "aftertool", "post_tool_call"});
}

/// An event about a tool that is not known to come later might be the last chance to stop it.
bool isBeforeEvent(const std::string &name, const json::Value &event)
{
    const bool comesLater = std::ranges::any_of(std::array{"post", "after", "permission", "transform"},
                                                [&](const char *start) { return name.starts_with(start); });
    return isOneOf(name, {"", "pretooluse", "beforetool", "pre_tool_call", "beforeshellexecution"})
           || (event.find("tool_name") && !comesLater);
}

Result<> testStore(Gate &gate)
{
    TW_TRY(gate.decider());
    return gate.store().checkWritable();
}

} // namespace

std::string selfTestSuccess(const StoreFolder &folder)
{
    return std::string(selfTestReached) + folder.path() + '.';
}

Hook::Hook(CodingAgent agent, const Result<std::string> &text)
    : m_agent(agent)
{
    // Only an event after a call may be larger than a call, and its top level tells which this is.
    const bool isLarge = text && text->size() > maxCallBytes;
    Result<json::Value> event = text ? json::parse(*text, {.topLevelOnly = isLarge}) : fail(text.error());
    if (event && !event->isObject())
        event = invalid("it is " + std::string(event->typeName()) + ", not a JSON object");
    if (!event)
        m_flaw = event.error().within("the hook's event cannot be read");
    else if (isLarge)
        m_flaw = callTooLarge();
    const auto readLeniently = [&](bool topLevelOnly) {
        const json::ParseOptions options{
            .forgiving = true, .depthLimit = json::maxStoredDepth, .topLevelOnly = topLevelOnly};
        return text ? json::parse(*text, options).value_or(json::Value()) : json::Value();
    };
    m_event = event ? std::move(*event) : readLeniently(isLarge);
    if (m_event.isNull())
        m_event = readLeniently(true);

    // Cursor also runs the hooks in Claude Code's settings.
    if (agent == CodingAgent::Claude && m_event["cursor_version"].isString())
        m_agent = CodingAgent::Cursor;
    const std::string name = lowered(trimmed(m_event["hook_event_name"].text()));
    m_phase = isAfterEvent(name)             ? Phase::AfterCall
              : isBeforeEvent(name, m_event) ? Phase::BeforeCall
                                             : Phase::Other;
    if (isLarge && m_phase == Phase::AfterCall)
        m_event = readLeniently(false);
}

std::string Hook::textOf(const Verdict &verdict) const
{
    const HookFormat &format = hookFormatOf(m_agent);
    const json::Value answer = m_phase == Phase::BeforeCall ? format.answer(verdict) : format.answerAfterCall;
    return answer.isNull() ? "" : json::write(answer) + '\n';
}

Hook::Fallback Hook::fallback(bool enforcing, std::string_view cause) const
{
    const Admission admission{.decision = {.action = enforcing ? Action::Deny : Action::Allow,
                                           .reason = "the call cannot be decided: " + std::string(cause)},
                              .proceed = !enforcing};
    return {textOf({enforcing ? Verdict::Type::Deny : Verdict::Type::NoObjection,
                    "Toolwarden: " + describeRefusal(admission.decision)}),
            m_phase == Phase::BeforeCall
                ? fallbackLineOf(readCall(), {.source = hookSource}, admission, nullptr)
                : ""};
}

Call Hook::readCall() const
{
    Call call = hookFormatOf(m_agent).readCall(m_event);
    call.caller = nameOf(m_agent);
    if (trimmed(call.function).empty())
        call.function = unnamedFunction;
    return call;
}

Hook::Answer Hook::pass(Gate &gate, const Notice &beforeWaiting)
{
    if (m_phase == Phase::Other)
        return {textOf({})};
    const HookFormat &format = hookFormatOf(m_agent);
    const Call call = readCall();
    if (call.function == selfTestTool) {
        const Result<> works = testStore(gate);
        return {textOf(
            {Verdict::Type::Deny, works ? selfTestSuccess(gate.store().folder()) : works.error().message})};
    }

    if (call.function == unnamedFunction)
        m_flaw = m_flaw.value_or(invalid("the hook's event has no tool_name").value());

    const Passage passage{.source = hookSource,
                          .outcomeArrivesApart = true,
                          .introducesCaller = true,
                          .time = parseTimestamp(m_event["timestamp"].text()),
                          .agentCanAsk = format.canAsk(m_event),
                          .longestWait = std::chrono::seconds(hookTimeoutSeconds - 10)};
    if (m_phase == Phase::BeforeCall)
        return decide(gate, call, passage, beforeWaiting);
    const Result<> recorded = gate.complete(call, passage, format.readReport(m_event, call));
    return {textOf({}), recorded ? std::nullopt : std::optional(recorded.error())};
}

Hook::Answer Hook::decide(Gate &gate, const Call &call, const Passage &passage,
                          const Notice &beforeWaiting) const
{
    Admission admission = gate.admit(call, passage, m_flaw);
    if (admission.deadline)
        beforeWaiting(*admission.deadline - now());
    admission = gate.await(std::move(admission), passage);
    const Decision &decision = admission.decision;
    if (admission.isLeftToAgent)
        return {textOf(
            {Verdict::Type::Ask,
             "Toolwarden: " + (decision.policy ? quote(*decision.policy) + ": " : "") + decision.reason})};
    if (!admission.proceed)
        return {textOf({Verdict::Type::Deny, "Toolwarden: " + describeRefusal(decision)}), admission.problem};
    if (admission.skipsPrompt)
        return {textOf({Verdict::Type::Approve, "Toolwarden: allowed by policy " + quote(*decision.policy)})};
    return {textOf({}), admission.problem ? admission.problem : m_flaw};
}

} // namespace tw
