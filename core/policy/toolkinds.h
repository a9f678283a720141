#pragma once

#include "core/policy/call.h"
#include "core/policy/patternindex.h"

namespace tw {

/// The target tags that say what kind of tool is called, whichever agent's it is.
namespace kinds {
constexpr const char *shell = "shell";
constexpr const char *fileRead = "file-read";
constexpr const char *fileWrite = "file-write";
constexpr const char *web = "web";
constexpr const char *other = "other";
} // namespace kinds

inline bool isToolKind(std::string_view tag)
{
    return isOneOf(normalizedName(tag),
                   {kinds::shell, kinds::fileRead, kinds::fileWrite, kinds::web, kinds::other});
}

/// Sets a call's function, target and target tags. The server may be empty, if the agent does not tell it.
void identifyMcpTool(Call &call, std::string_view server, std::string_view tool);

/// The MCP server that a namespace of OpenAI's, such as `mcp__docs__`, stands for. Empty for any other.
std::string_view serverOfNamespace(std::string_view name);

} // namespace tw
