#pragma once

#include "core/agents/hooks/hookformat.h"
#include "core/gate/callsource.h"
#include "core/gate/gate.h"

namespace tw {

/// A call to this tool is always denied and never recorded. The reason says whether the store works.
constexpr std::string_view selfTestTool = "toolwarden_self_test";
constexpr std::string_view selfTestReached = "the self-test reached ";
std::string selfTestSuccess(const StoreFolder &folder);

/// One event from an agent's hook, and the answer to it.
class Hook {
public:
    /// A failure to get the text is an event too: one that cannot be decided.
    Hook(const CodingAgent &agent, const Result<std::string> &text);

    struct Fallback {
        std::string answer;
        std::string logLine; ///< For the FallbackLog; empty unless a call is being decided.
    };
    /// For when no proper answer can be given. `enforcing` is whether anything is.
    Fallback fallback(bool enforcing, std::string_view cause) const;

    struct Answer {
        std::string text;
        std::optional<Error> problem;
    };
    /// `beforeWaiting` is told for how long at most a call will now wait for a person.
    using Notice = std::function<void(Milliseconds)>;
    Answer pass(Gate &gate, const Notice &beforeWaiting);

    /// Such an event is only observed: it has no answer, and the agent need not wait for it.
    bool isAboutSession() const { return !isAboutCall(m_phase) && m_phase != HookPhase::Other; }
    /// Records it. Doing so again adds nothing.
    Result<> observe(Gate &gate) const;

private:
    bool isLeftToAnotherEvent() const;
    Call readCall() const;
    Answer decide(Gate &gate, const Call &call, const CallSource &source, const Notice &beforeWaiting) const;
    std::string textOf(const Verdict &verdict) const;

    const CodingAgent *m_agent;
    json::Value m_event;
    Timestamp m_arrival;
    std::optional<Error> m_flaw;
    HookPhase m_phase = HookPhase::BeforeCall;
    bool m_wasSentThrough = false;
};

} // namespace tw
