#pragma once

#include "core/json/write.h"
#include "tests/support/sandbox.h"

namespace tw::test {

constexpr const char *askBeforePushing =
    R"({"name": "Pushes", "action": "ask", "when": [{"argument": "@command", "operator": "glob", "value": "git push *"}]})";

/// Claude Code's hook before a shell call, in a mode in which it has no prompt of its own to fall back on.
inline std::unique_ptr<QProcess> startShellHook(const Sandbox &box, const std::string &command,
                                                const std::string &session = "s1",
                                                const std::string &folder = "/none/shop")
{
    static int serial = 0;
    auto hook = box.start({"hook", "claude"});
    hook->write(json::write(json::Object{{"hook_event_name", "PreToolUse"},
                                         {"tool_name", "Bash"},
                                         {"tool_input",
                                          json::Object{{"command", command},
                                                       {"description", "try " + std::to_string(++serial)}}},
                                         {"tool_use_id", "toolu_0123456789x" + std::to_string(serial)},
                                         {"permission_mode", "bypassPermissions"},
                                         {"session_id", session},
                                         {"cwd", folder}})
                    .c_str());
    hook->closeWriteChannel();
    return hook;
}

inline bool wasLetThrough(QProcess &hook)
{
    const Finished done = finish(hook);
    return done.status == 0 && !contains(done.out, "deny");
}

} // namespace tw::test
