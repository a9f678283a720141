#pragma once

#include "core/audit/session.h"

// Sessions, findings and notes as words and as JSON.

namespace tw {

/// The first line of its first prompt, or else its id.
std::string titleOf(const SessionSummary &session);
/// "Claude Code" for "claude".
std::string titleOfAgent(const OptionalText &agent);
/// The last name in its path.
std::string_view nameOfProject(const OptionalText &folder);
/// From that folder, or with ~ for the home folder.
std::string shortPath(const std::string &path, const OptionalText &folder);
std::string formatLength(const SessionSummary &session);
/// "3 prompts, 41 calls, 1 denied, 2 errors"
std::string describeCounts(const SessionSummary &session);
/// "2 high, 1 medium"; empty for none.
std::string describeSeverities(const std::array<std::int64_t, 3> &counts);
/// "Marked as expected by sam, 2026-03-01 10:00:00: a test key"
std::string describeNote(const Note &note, Zone zone);

json::Object toJson(const SessionSummary &session);
json::Object toJson(const Finding &finding);

} // namespace tw
