#pragma once

#include "core/audit/entry.h"
#include "core/effects/effect.h"

namespace tw {

/// A `name:value` term of the search language. The parser, SQL, the index, completion and help read this.
struct SearchField {
    enum class Type {
        Text,
        Choice, ///< One of `values`.
        Integer,
        Duration,
        Since,
        Until,
    };

    /// As a column: the values are the effects' members of the field's name.
    static constexpr std::string_view inEffects = "effects";

    /// As a column: the values are the tags of the caller and of the target.
    static constexpr std::string_view inTags = "tags";

    std::string_view name;
    std::string_view column;
    std::string_view help;
    Type type = Type::Text;
    std::span<const std::string_view>
        values; ///< To complete. Without any, those of recent calls are offered.
    bool isIndexed = type <= Type::Integer;
};

inline constexpr std::array<std::string_view, 5> usualAges{"15m", "1h", "1d", "7d", "30d"};
inline constexpr std::array<std::string_view, 3> usualDurations{">1s", ">1m", "<100ms"};

inline constexpr auto searchFields = std::to_array<SearchField>({
    {"tool", "function", "The tool's name"},
    {"agent", "caller", "Who called"},
    {"subagent", "subagent", "The subagent that made the call"},
    {"target", "target", "The MCP server or agent that was called"},
    {"session", "session", "The agent's session"},
    {"skill", "skill", "The skill that led to the call"},
    {"policy", "policy", "The policy that decided"},
    {"allowlist", "allowlist", "The allowlist that refused"},
    {"decision", "decision", "What was decided", SearchField::Type::Choice, EnumNames<Action>::names},
    {"status", "status", "How the call ended", SearchField::Type::Choice, EnumNames<Status>::names},
    {"exit", "exit_code", "The exit code", SearchField::Type::Integer},
    {"source", "source", "The way in, such as hook or import"},
    {"effect", SearchField::inEffects, "What the call does", SearchField::Type::Choice,
     EnumNames<EffectKind>::names},
    {"host", SearchField::inEffects, "A host that it reaches"},
    {"path", SearchField::inEffects, "A file that it touches, by its name, a folder or its whole path"},
    {"kind", "kind", "Without it, only calls match", SearchField::Type::Choice, EnumNames<Kind>::names,
     false},
    {"duration", "duration_ms", "How long the call took", SearchField::Type::Duration, usualDurations},
    {"since", "time", "From an age, a date or a time on", SearchField::Type::Since, usualAges},
    {"until", "time", "Up to an age, a date or a time", SearchField::Type::Until, usualAges},
    {"project",
     "cwd",
     "The working folder, by a name in it or its whole path",
     SearchField::Type::Text,
     {},
     false},
    {"tag", SearchField::inTags, "A tag of the caller or the target", SearchField::Type::Text, {}, false},
    {"id", "id", "The row's number", SearchField::Type::Integer, {}, false},
    {"call", "call_id", "The agent's own id for the call", SearchField::Type::Text, {}, false},
    {"by", "answered_by", "Who approved or declined the call", SearchField::Type::Text, {}, false},
    {"machine",
     "machine",
     "On a team's hub, the machine that sent the row",
     SearchField::Type::Text,
     {},
     false},
    {"user", "user", "On a team's hub, the account on that machine", SearchField::Type::Text, {}, false},
});

/// A place in searchFields.
enum class QueryField : std::uint8_t {};

template<>
struct EnumNames<QueryField> {
    static constexpr auto names = [] {
        std::array<std::string_view, searchFields.size()> all;
        std::ranges::transform(searchFields, all.begin(), &SearchField::name);
        return all;
    }();
};

/// A name that is not in the table does not compile.
consteval QueryField queryField(std::string_view name)
{
    return storedEnum<QueryField>(name).value();
}

constexpr const SearchField &infoOf(QueryField field)
{
    return searchFields.at(std::size_t(field));
}

} // namespace tw
