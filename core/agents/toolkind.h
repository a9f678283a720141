#pragma once

#include "core/policy/toolkinds.h"

namespace tw {

// These set a call's function, target and target tags, which is all that policies know of a tool.

/// For any agent's built-in tool, and for `mcp__server__tool`.
void identifyTool(Call &call, std::string_view name);

/// Also for `mcp_server_tool`, where only a list of the servers can tell an underscore in a server's
/// name from the one after it. Without a fitting server, the first underscore ends the name.
void identifyUnderscoredTool(Call &call, std::string_view name, const Strings &servers = {});

/// Sets the skill of a call that loads one. Its function and input must be set.
void identifySkill(Call &call);

/// For a name that is one of the servers', the separator and the tool's. False, and no change, for any other.
bool identifyPrefixedTool(Call &call, std::string_view name, char separator, const Strings &servers);

} // namespace tw
