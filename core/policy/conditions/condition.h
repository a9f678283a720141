#pragma once

#include "core/base/enumnames.h"
#include "core/json/objectreader.h"
#include "core/json/value.h"

#include <span>

namespace tw {

/// The first six are those of Comparison.
enum class Operator {
    Less,
    LessOrEqual,
    Greater,
    GreaterOrEqual,
    Equal,
    NotEqual,
    In,
    NotIn,
    Glob,
    NotGlob,
    Matches,
    NotMatches
};

template<>
struct EnumNames<Operator> {
    static constexpr std::array<std::string_view, 12> names{
        "<", "<=", ">", ">=", "==", "!=", "in", "not_in", "glob", "not_glob", "matches", "not_matches"};
};

/// "is one of", "does not fit"
std::string_view wordsFor(Operator operation);

/// When one does not hold, its policy is passed over.
struct Condition {
    std::string argument; ///< May be dotted, or derived.
    Operator operation = Operator::Equal;
    json::Value value;

    static Result<Condition> fromJson(const json::Value &object);
    /// "@command glob npm publish*". A value that is not JSON is text.
    static Result<Condition> parse(std::string_view text);

    /// `a command fits "npm publish*"`
    std::string describe() const;

    bool isDerived() const { return argument.starts_with('@'); }

    /// The items of a list, or the one value.
    std::span<const json::Value> values() const;

    bool operator==(const Condition &) const = default;
};

json::Object toJson(const Condition &condition);

/// Reads the member "when".
void readConditions(json::ObjectReader &reader, std::vector<Condition> &conditions);

} // namespace tw
