#pragma once

#include "core/base/enumnames.h"
#include "core/json/value.h"

#include <array>

namespace tw {

enum class Comparison { Less, LessOrEqual, Greater, GreaterOrEqual, Equal, NotEqual };

template<>
struct EnumNames<Comparison> {
    static constexpr std::array<std::string_view, 6> names{"<", "<=", ">", ">=", "==", "!="};
};

constexpr bool isOrdering(Comparison comparison)
{
    return comparison != Comparison::Equal && comparison != Comparison::NotEqual;
}

/// A requirement on one top-level argument of a call.
struct Constraint {
    std::string argument;
    Comparison comparison = Comparison::Equal;
    json::Value value;

    /// Two numbers compare as numbers. Otherwise == and != compare text, and ordering fails.
    /// A missing argument satisfies nothing.
    bool holdsFor(const json::Value &input) const;

    static bool compare(const json::Value &actual, Comparison comparison, const json::Value &wanted);

    /// Reads what describe() writes. A value that is not JSON is text.
    static Result<Constraint> parse(std::string_view text);

    /// "amount < 10000"
    std::string describe() const;
    /// "amount must be < 10000, was 50000"
    std::string describeFailure(const json::Value &input) const;

    bool operator==(const Constraint &) const = default;
};

} // namespace tw
