#include "core/policy/constraint.h"

#include "core/json/parse.h"
#include "core/json/write.h"

#include <charconv>
#include <cmath>

namespace tw {
namespace {

/// One spelling for each value: 1e2 and 100.0 are 100, and members are in key order.
json::Value canonical(json::Value value)
{
    if (const json::Number *number = value.number()) {
        std::array<char, 64> text{};
        const long double real = number->value;
        const bool whole = real == std::trunc(real) && std::abs(real) < 1e21L;
        char *end = whole ? std::to_chars(text.begin(), text.end(), real, std::chars_format::fixed).ptr
                          : std::to_chars(text.begin(), text.end(), static_cast<double>(real)).ptr;
        return json::Number{real, std::string(text.data(), end)};
    }
    if (json::Array *items = value.array()) {
        for (json::Value &item : *items)
            item = canonical(std::move(item));
    } else if (json::Object *members = value.object()) {
        for (json::Member &member : *members)
            member.value = canonical(std::move(member.value));
        std::ranges::sort(*members, {}, &json::Member::key);
    }
    return value;
}

bool sameText(const json::Value &left, const json::Value &right)
{
    if (left.string() && right.string())
        return left.text() == right.text();
    return json::plainText(canonical(left)) == json::plainText(canonical(right));
}

bool compareNumbers(long double left, Comparison comparison, long double right)
{
    switch (comparison) {
    case Comparison::Less:
        return left < right;
    case Comparison::LessOrEqual:
        return left <= right;
    case Comparison::Greater:
        return left > right;
    case Comparison::GreaterOrEqual:
        return left >= right;
    case Comparison::Equal:
        return left == right;
    case Comparison::NotEqual:
        return left != right;
    }
    return false;
}

} // namespace

bool Constraint::holdsFor(const json::Value &input) const
{
    const json::Value *actual = input.find(argument);
    return actual && compare(*actual, comparison, value);
}

bool Constraint::compare(const json::Value &actual, Comparison comparison, const json::Value &wanted)
{
    if (actual.number() && wanted.number())
        return compareNumbers(actual.number()->value, comparison, wanted.number()->value);
    return !isOrdering(comparison) && sameText(actual, wanted) == (comparison == Comparison::Equal);
}

Result<Constraint> Constraint::parse(std::string_view text)
{
    const std::size_t start = text.find_first_of("<>=!");
    const std::size_t end = text.find_first_not_of("<>=!", start);
    if (end == std::string_view::npos)
        return invalid(quote(text) + " is not a constraint such as amount<10000");
    TW_ASSIGN(const Comparison comparison, parseEnum<Comparison>(text.substr(start, end - start)));
    const std::string_view value = trimmed(text.substr(end));
    return Constraint{std::string(trimmed(text.substr(0, start))), comparison,
                      json::parse(value).value_or(value)};
}

std::string Constraint::describe() const
{
    return argument + ' ' + std::string(nameOf(comparison)) + ' ' + json::write(value);
}

std::string Constraint::describeFailure(const json::Value &input) const
{
    std::string text;
    text.reserve(96);
    text.append(argument)
        .append(" must be ")
        .append(nameOf(comparison))
        .append(" ")
        .append(json::write(value));
    const json::Value *actual = input.find(argument);
    if (!actual)
        return text + ", but is missing";
    text.append(", was ").append(shortened(json::write(*actual), 200));
    if (isOrdering(comparison) && !(actual->number() && value.number()))
        text += " (only numbers can be ordered)";
    return text;
}

} // namespace tw
