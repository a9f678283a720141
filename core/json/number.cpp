#include "core/json/number.h"

#include <algorithm>
#include <array>
#include <charconv>
#include <clocale>
#include <cmath>

namespace tw::json {
namespace {

bool hasNumberGrammar(std::string_view text)
{
    const auto skip = [&](std::string_view anyOf) {
        const bool found = !text.empty() && anyOf.find(text.front()) != std::string_view::npos;
        text.remove_prefix(found ? 1 : 0);
        return found;
    };
    const auto digits = [&] {
        const std::size_t count = std::min(text.find_first_not_of("0123456789"), text.size());
        text.remove_prefix(count);
        return count > 0;
    };
    skip("-");
    if ((!skip("0") && !digits()) || (skip(".") && !digits()))
        return false;
    if (skip("eE")) {
        skip("+-");
        return digits() && text.empty();
    }
    return text.empty();
}

template<class T>
std::optional<T> readWhole(std::string_view text)
{
    T value{};
    const auto [stop, error] = std::from_chars(text.data(), text.data() + text.size(), value);
    return error == std::errc() && stop == text.data() + text.size() ? std::optional(value) : std::nullopt;
}

/// How far an integer lies from its nearest double, which holds only 53 bits.
std::int64_t roundingError(std::string_view text, double nearest)
{
    if (std::abs(nearest) < 0x1p53)
        return 0;
    const std::optional<std::int64_t> whole = readWhole<std::int64_t>(text);
    const auto exact = whole ? std::uint64_t(*whole) : readWhole<std::uint64_t>(text);
    // A double this large is a multiple of two, and only its half is sure to fit.
    return exact ? std::int64_t(
               *exact
               - 2 * (nearest < 0 ? std::uint64_t(std::int64_t(nearest / 2)) : std::uint64_t(nearest / 2)))
                 : 0;
}

} // namespace

std::optional<Number> Number::parse(std::string_view text)
{
    return hasNumberGrammar(text) ? std::optional(Number{std::string(text)}) : std::nullopt;
}

double Number::toDouble() const
{
    // Unlike from_chars, this gives an infinity or zero for a number that is out of range.
    static const locale_t plain = ::newlocale(LC_ALL_MASK, "C", nullptr);
    return ::strtod_l(text.c_str(), nullptr, plain);
}

std::optional<std::int64_t> Number::toInteger() const
{
    const std::optional<std::int64_t> whole = readWhole<std::int64_t>(text);
    return whole ? whole : readWhole<std::int64_t>(canonical().text);
}

std::partial_ordering Number::compare(const Number &other) const
{
    const std::optional<std::int64_t> whole = readWhole<std::int64_t>(text);
    if (const std::optional<std::int64_t> otherWhole = readWhole<std::int64_t>(other.text);
        whole && otherWhole)
        return *whole <=> *otherWhole;
    const double left = toDouble();
    const double right = other.toDouble();
    return std::pair(left, roundingError(text, left)) <=> std::pair(right, roundingError(other.text, right));
}

Number Number::canonical() const
{
    const double real = toDouble();
    if (std::isinf(real) || roundingError(text, real) != 0)
        return *this;
    std::array<char, 64> digits{};
    char *end = real == std::trunc(real) && std::abs(real) < 1e21
                    ? std::to_chars(digits.begin(), digits.end(), real + 0.0, std::chars_format::fixed).ptr
                    : std::to_chars(digits.begin(), digits.end(), real).ptr;
    return {std::string(digits.data(), end)};
}

} // namespace tw::json
