#include "core/agents/hooks/hook.h"

#include "core/agents/hooks/catchup.h"
#include "core/agents/setup/configfile.h"
#include "core/agents/setup/hooksetup.h"
#include "core/agents/toolkind.h"
#include "core/json/parse.h"
#include "core/json/write.h"
#include "core/platform/clock.h"

namespace tw {
namespace {

/// In any dialect, since one agent may run the hooks that were set up for another.
HookPhase phaseOf(const json::Value &event)
{
    const std::string name = eventNameOf(event);
    for (const CodingAgent *agent : codingAgents()) {
        for (const auto &[hooked, phase] : eventsOf(*agent)) {
            if (lowered(hooked) == name)
                return phase;
        }
    }
    // An event about a tool that is not known to come later might be the last chance to stop it.
    const bool comesLater =
        std::ranges::any_of(std::array{"post", "after", "permission", "transform", "other"},
                            [&](const char *start) { return name.starts_with(start); });
    const bool isBefore =
        isOneOf(name, {"", "beforeshellexecution"}) || (event.find("tool_name") && !comesLater);
    return isBefore ? HookPhase::BeforeCall : HookPhase::Other;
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
    , m_arrival(now())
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
    m_wasSentThrough = m_agent != &agent;
    m_event = m_agent->normalized(m_event);
    m_phase = phaseOf(m_event);
    if (isLarge && m_phase == HookPhase::AfterCall)
        m_event = m_agent->normalized(readLeniently(false));
}

bool Hook::isLeftToAnotherEvent() const
{
    const std::string_view better = m_agent->betterEventFor(m_event, m_wasSentThrough);
    if (better.empty() || m_flaw)
        return false;
    const HookSetup setup = readHookSetup(*m_agent).value_or(HookSetup());
    return setup.whyOff.empty() && setup.weakness.empty() && std::ranges::count(setup.events, better) > 0;
}

std::string Hook::textOf(const Verdict &verdict) const
{
    if (isAboutSession())
        return {};
    const json::Value answer =
        m_phase == HookPhase::BeforeCall ? m_agent->answer(verdict) : m_agent->hook.answerAfterCall;
    return answer.isNull() ? "" : json::write(answer) + '\n';
}

Hook::Fallback Hook::fallback(bool enforcing, std::string_view cause) const
{
    const Admission admission{.decision = {.action = enforcing ? Action::Deny : Action::Allow,
                                           .reason = "the call cannot be decided: " + std::string(cause)},
                              .proceed = !enforcing};
    return {textOf({enforcing ? Verdict::Type::Deny : Verdict::Type::NoObjection,
                    "Toolwarden: " + describeRefusal(admission.decision)}),
            m_phase == HookPhase::BeforeCall ? fallbackLineOf(readCall(), HookSource(), admission, nullptr)
                                             : ""};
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

Result<> Hook::observe(Gate &gate) const
{
    const Call origin = readCall();
    const HookSource source{.time = parseTimestamp(m_event["timestamp"].text()).value_or(m_arrival)};
    const auto note = [&](SessionEvent event, std::string_view text) {
        return origin.subagent.empty() ? gate.note(event, origin, text, source) : Result<>();
    };
    if (isLeftToAnotherEvent())
        return {};
    if (m_phase == HookPhase::Prompt)
        return note(SessionEvent::Prompt, m_agent->typedPartOf(m_event["prompt"].text()));
    if (m_phase == HookPhase::SessionEnd)
        return note(SessionEvent::End, m_event["reason"].text());
    // A session whose context has been compacted only goes on.
    if (m_phase == HookPhase::SessionStart)
        return m_event["source"] == "compact" ? Result<>()
                                              : note(SessionEvent::Start, m_event["source"].text());
    const bool isSubagents = contains(eventNameOf(m_event), "subagent");
    const json::Value &reply = m_event[m_agent->hook.replyField];
    if (!isSubagents)
        TW_TRY(note(SessionEvent::Reply, reply.text()));
    const json::Value &path =
        m_event[m_event.find("agent_transcript_path") ? "agent_transcript_path" : "transcript_path"];
    return catchUpWithHistory(gate, *m_agent, std::string(path.text()), !isSubagents && reply.isNull());
}

Hook::Answer Hook::pass(Gate &gate, const Notice &beforeWaiting)
{
    if (!isAboutCall(m_phase) || isLeftToAnotherEvent())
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
                            .timeout = m_agent->hook.longestWait};
    if (m_phase == HookPhase::BeforeCall)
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
        return {textOf(
            {Verdict::Type::Approve, decision.action == Action::Ask
                                         ? "Toolwarden: allowed by a person"
                                         : "Toolwarden: allowed by policy " + quote(*decision.policy)})};
    return {textOf({}), admission.problem ? admission.problem : m_flaw};
}

} // namespace tw
