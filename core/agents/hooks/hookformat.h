#pragma once

#include "core/agents/codingagent.h"
#include "core/audit/outcome.h"

namespace tw {

/// What a hook tells its agent about a call that is about to run.
struct Verdict {
    enum class Type {
        NoObjection, ///< The agent goes on to its own permission prompt.
        Approve, ///< The agent may skip its prompt.
        Deny,
        Ask, ///< The agent must prompt. Only for one whose canAsk says so.
    };

    Type type = Type::NoObjection;
    std::string reason;
};

/// One agent's dialect. A wrong word lets the tool run, so each is tested through the real program.
struct HookFormat {
    Call (*readCall)(const json::Value &event);
    ToolReport (*readReport)(const json::Value &event, const Call &call);
    /// What to print, with exit status 0. Null prints nothing.
    json::Value (*answer)(const Verdict &verdict);
    json::Value answerAfterCall;
    /// Whether the agent's own prompt is known to hold this call.
    bool (*canAsk)(const json::Value &event) = [](const json::Value &) { return false; };

    std::string_view beforeEvent;
    std::vector<std::string_view> afterEvents;
    /// The item of an event's list in the agent's config that runs `command`.
    json::Value (*configEntry)(const std::string &command, bool isBefore);
};

/// What the agents are told to wait for a hook.
constexpr std::int64_t hookTimeoutSeconds = 60;

const HookFormat &hookFormatOf(CodingAgent agent);

// Each is defined in the file of its name.
HookFormat claudeHookFormat();
HookFormat codexHookFormat();
HookFormat cursorHookFormat();
HookFormat geminiHookFormat();
HookFormat hermesHookFormat();

/// The fields that all dialects share, under Claude Code's names. The tool is left to identify.
Call readCommonFields(const json::Value &event);
/// Claude Code's answer, of which Codex takes only a deny.
json::Value permissionAnswer(std::string_view decision, const std::string &reason);
/// A handler for every tool, in the nesting that Claude Code, Codex and Gemini CLI share.
json::Value handlerGroup(const std::string &command, json::Object options);

} // namespace tw
