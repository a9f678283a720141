#include "core/agents/hooks/hookformat.h"

namespace tw {

Call readCommonFields(const json::Value &event)
{
    return {.input = event["tool_input"],
            .cwd = std::string(event["cwd"].text()),
            .session = std::string(event["session_id"].text()),
            .callId = std::string(event["tool_use_id"].text()),
            .subagent = std::string(event["agent_id"].text())};
}

json::Value permissionAnswer(std::string_view decision, const std::string &reason)
{
    return json::Object{{"hookSpecificOutput", json::Object{{"hookEventName", "PreToolUse"},
                                                            {"permissionDecision", decision},
                                                            {"permissionDecisionReason", reason}}}};
}

json::Value handlerGroup(const std::string &command, HookPhase phase, json::Object options)
{
    options.insert(options.begin(), {{"type", "command"}, {"command", command}});
    json::Object group{{"hooks", json::Array(1, std::move(options))}};
    if (isAboutCall(phase))
        group.insert(group.begin(), {"matcher", "*"});
    return group;
}

} // namespace tw
