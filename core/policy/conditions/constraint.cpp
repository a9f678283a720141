#include "core/policy/conditions/constraint.h"

#include "core/json/parse.h"
#include "core/json/write.h"

namespace tw {
namespace {

/// One spelling for each value: 1e2 and 100.0 are 100, and members are in key order.
json::Value canonical(const json::Value &value)
{
    if (value.isNumber())
        return value.number()->canonical();
    if (value.isArray())
        return value.withItemsReplaced(canonical).value_or(value);
    if (!value.isObject())
        return value;
    json::Object members;
    for (const json::Member &member : value.members())
        members.push_back({member.key, canonical(member.value)});
    std::ranges::sort(members, {}, &json::Member::key);
    return members;
}

bool sameText(const json::Value &left, const json::Value &right)
{
    if (left.isString() && right.isString())
        return left.text() == right.text();
    return json::plainText(canonical(left)) == json::plainText(canonical(right));
}

bool satisfies(std::partial_ordering order, Comparison comparison)
{
    switch (comparison) {
    case Comparison::Less:
        return std::is_lt(order);
    case Comparison::LessOrEqual:
        return std::is_lteq(order);
    case Comparison::Greater:
        return std::is_gt(order);
    case Comparison::GreaterOrEqual:
        return std::is_gteq(order);
    case Comparison::Equal:
        return std::is_eq(order);
    case Comparison::NotEqual:
        return std::is_neq(order);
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
    if (actual.isNumber() && wanted.isNumber())
        return satisfies(actual.number()->compare(*wanted.number()), comparison);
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
