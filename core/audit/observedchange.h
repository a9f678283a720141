#pragma once

#include "core/audit/entry.h"
#include "core/base/sha256.h"

// A tool's definition or a skill's files that are no longer what a person accepted. Each such change is an
// admin row with "before" and "after", by tool or file, and the server or the skill as its target.

namespace tw {

// The row's function, which is also the kind of its finding.
constexpr std::string_view toolChange = "mcp.change";
constexpr std::string_view skillChange = "skill.change";

inline bool isObservedChange(const Entry &row)
{
    return row.kind == Kind::Admin && row.source != importSource
           && isOneOf(row.function, {toolChange, skillChange});
}

/// The changes of one server or skill are one finding, as the repeats in a session are.
inline std::string groupOfChanges(std::string_view subject)
{
    return "changes " + std::string(subject);
}

inline std::string idOfFinding(const std::string &group, std::string_view kind)
{
    return toHex(Sha256().add(group).add(kind).digest()).substr(0, 12);
}

} // namespace tw
