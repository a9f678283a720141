#pragma once

#include "core/text/strings.h"

namespace tw {

/// A tool as policies see it.
struct ToolIdentity {
    std::string function;
    std::string target; ///< The MCP server, if it has one.
    Strings targetTags;
};

/// Gives a built-in tool of Claude Code its kind, and splits `mcp__server__tool`.
ToolIdentity identifyClaudeTool(std::string_view name);

} // namespace tw
