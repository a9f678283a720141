#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

namespace tw::json {

/// A JSON number as it was written. Integers are exact up to 64 bits, and any other is the nearest double.
struct Number {
    std::string text;

    /// Nothing unless the text is a JSON number.
    static std::optional<Number> parse(std::string_view text);

    double toDouble() const;
    /// Nothing unless it is whole and fits.
    std::optional<std::int64_t> toInteger() const;
    /// By value, so that 1e2 and 100.0 are equivalent.
    std::partial_ordering compare(const Number &other) const;
    /// One spelling for each value: 1e2 and 100.0 are 100.
    Number canonical() const;
};

} // namespace tw::json
