#include "core/agents/hooks/hook.h"

#include "core/agents/toolkind.h"
#include "core/json/parse.h"
#include "core/json/write.h"
#include "core/platform/clock.h"

namespace tw {
namespace {

/// In any dialect, since one agent may run the hooks that were set up for another.
bool isAfterEvent(const std::string &name)
{
    return std::ranges::any_of(codingAgents(), [&](const CodingAgent *agent) {
        return std::ranges::count(agent->about.afterEvents, name, lowered) > 0;
    });
}

/// An event about a tool that is not known to come later might be the last chance to stop it.
bool isBeforeEvent(const std::string &name, const json::Value &event)
{
    const bool comesLater = std::ranges::any_of(std::array{"post", "after", "permission", "transform"},
                                                [&](const char *start) { return name.starts_with(start); });
    const auto isItsOwn = [&](const CodingAgent *agent) { return lowered(agent->about.beforeEvent) == name; };
    return isOneOf(name, {"", "beforeshellexecution"}) || std::ranges::any_of(codingAgents(), isItsOwn)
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

Hook::Hook(const CodingAgent &agent, const Result<std::string> &text)
    : m_agent(&agent)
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

    for (const CodingAgent *sender : codingAgents())
        m_agent = sender->sentThrough(agent, m_event) ? sender : m_agent;
    const std::string name = eventNameOf(m_event);
    m_phase = isAfterEvent(name)             ? Phase::AfterCall
              : isBeforeEvent(name, m_event) ? Phase::BeforeCall
                                             : Phase::Other;
    if (isLarge && m_phase == Phase::AfterCall)
        m_event = readLeniently(false);
}

std::string Hook::textOf(const Verdict &verdict) const
{
    const json::Value answer =
        m_phase == Phase::BeforeCall ? m_agent->answer(verdict) : m_agent->about.answerAfterCall;
    return answer.isNull() ? "" : json::write(answer) + '\n';
}

Hook::Fallback Hook::fallback(bool enforcing, std::string_view cause) const
{
    const Admission admission{.decision = {.action = enforcing ? Action::Deny : Action::Allow,
                                           .reason = "the call cannot be decided: " + std::string(cause)},
                              .proceed = !enforcing};
    return {textOf({enforcing ? Verdict::Type::Deny : Verdict::Type::NoObjection,
                    "Toolwarden: " + describeRefusal(admission.decision)}),
            m_phase == Phase::BeforeCall ? fallbackLineOf(readCall(), HookSource(), admission, nullptr) : ""};
}

Call Hook::readCall() const
{
    Call call = m_agent->readCall(m_event);
    call.caller = m_agent->about.id;
    identifySkill(call);
    if (trimmed(call.function).empty())
        call.function = unnamedFunction;
    return call;
}

Hook::Answer Hook::pass(Gate &gate, const Notice &beforeWaiting)
{
    if (m_phase == Phase::Other)
        return {textOf({})};
    const Call call = readCall();
    if (call.function == selfTestTool) {
        const Result<> works = testStore(gate);
        return {textOf(
            {Verdict::Type::Deny, works ? selfTestSuccess(gate.store().folder()) : works.error().message})};
    }

    if (call.function == unnamedFunction)
        m_flaw = m_flaw.value_or(invalid("the hook's event has no tool_name").value());

    const HookSource source{.firstTags = tagsOfCodingAgent(call.caller),
                            .time = parseTimestamp(m_event["timestamp"].text()),
                            .agentCanAsk = m_agent->canAsk(m_event),
                            .timeout = std::chrono::seconds(hookTimeoutSeconds - 10)};
    if (m_phase == Phase::BeforeCall)
        return decide(gate, call, source, beforeWaiting);
    const Result<> recorded = gate.complete(call, source, m_agent->readReport(m_event, call));
    return {textOf({}), recorded ? std::nullopt : std::optional(recorded.error())};
}

Hook::Answer Hook::decide(Gate &gate, const Call &call, const CallSource &source,
                          const Notice &beforeWaiting) const
{
    Admission admission = gate.admit(call, source, m_flaw);
    if (admission.deadline)
        beforeWaiting(*admission.deadline - now());
    admission = gate.await(std::move(admission), source);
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
