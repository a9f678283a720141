#pragma once

#include "core/base/enumnames.h"

namespace tw {

enum class CodingAgent { Claude, Codex, Gemini, Cursor, Hermes };

template<>
struct EnumNames<CodingAgent> {
    static constexpr std::array<std::string_view, 5> names{"claude", "codex", "gemini", "cursor", "hermes"};
};

inline constexpr std::array codingAgents{CodingAgent::Claude, CodingAgent::Codex, CodingAgent::Gemini,
                                         CodingAgent::Cursor, CodingAgent::Hermes};

/// "Claude Code"
std::string_view titleOf(CodingAgent agent);

/// The tags that its first call gives it.
inline Strings tagsOfCodingAgent(const std::string &id)
{
    return {id, "coding-agent"};
}

// Where the agent keeps things for this user, following its own environment variable.
std::string folderOf(CodingAgent agent);
std::string configFileOf(CodingAgent agent);
/// Also those that do not exist.
Strings historyPathsOf(CodingAgent agent);

/// The names in Hermes's config, which its tool names hold only with underscores for other characters.
Strings hermesMcpServers();

/// The history paths of all agents, and those of them that exist.
Strings allHistoryPaths();
Strings foundHistoryPaths();

} // namespace tw
