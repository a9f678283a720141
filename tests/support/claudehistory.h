#pragma once

#include "core/base/timestamp.h"
#include "core/json/write.h"

namespace tw::test {

/// A finished Bash call as Claude Code's history has it, on two lines.
inline std::string claudeBashCall(const std::string &id, const std::string &command, Timestamp time)
{
    const auto line = [&](const char *role, json::Object block) {
        const json::Object message{{"role", role}, {"content", json::Array(1, std::move(block))}};
        return json::write(json::Object{{"type", role},
                                        {"uuid", id + role},
                                        {"sessionId", "s1"},
                                        {"cwd", "/srv/shop"},
                                        {"timestamp", formatTimestamp(time)},
                                        {"message", message}})
               + '\n';
    };
    return line("assistant", {{"type", "tool_use"},
                              {"id", id},
                              {"name", "Bash"},
                              {"input", json::Object{{"command", command}}}})
           + line("user", {{"type", "tool_result"}, {"tool_use_id", id}, {"content", "done"}});
}

/// What its hook is told before the same call.
inline std::string claudeBashEvent(const std::string &id, const std::string &command)
{
    return json::write(json::Object{{"hook_event_name", "PreToolUse"},
                                    {"session_id", "s1"},
                                    {"cwd", "/srv/shop"},
                                    {"tool_use_id", id},
                                    {"tool_name", "Bash"},
                                    {"tool_input", json::Object{{"command", command}}}});
}

} // namespace tw::test
