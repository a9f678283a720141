#include "core/policy/conditions/compiledcondition.h"

#include "core/policy/conditions/argument.h"
#include "core/policy/conditions/constraint.h"
#include "core/policy/conditions/derivedargument.h"

#include <re2/re2.h>

namespace tw {

namespace {

Result<> checkValue(const Condition &condition, const json::Value &value)
{
    const Operator operation = condition.operation;
    if (value.isNull())
        return invalid("a value is required");
    if (operation < Operator::Equal && (condition.isDerived() || !value.number()))
        return invalid("only numbers can be ordered");
    if ((condition.isDerived() || operation >= Operator::Glob) && !value.isString())
        return invalid("the value must be text, not " + std::string(value.typeName()));
    const DerivedArgument *derived = findDerivedArgument(condition.argument);
    return derived && derived->checkValue ? derived->checkValue(operation, value.text()) : Result<>();
}

tl::unexpected<Error> invalidIn(const Condition &condition, const std::string &cause)
{
    return invalid(condition.argument + ' ' + std::string(nameOf(condition.operation)) + ": " + cause);
}

} // namespace

Result<> checkCondition(const Condition &condition)
{
    const auto &[argument, operation, value] = condition;
    if (trimmed(argument).empty())
        return invalid("a condition needs the name of an argument");
    if (condition.isDerived() && !findDerivedArgument(argument)) {
        Strings names;
        for (const DerivedArgument *derived : derivedArguments())
            names.emplace_back(derived->name);
        return invalid(quote(argument) + " is not one of " + joined(names, ", "));
    }
    if ((operation == Operator::In || operation == Operator::NotIn) && !value.isArray())
        return invalidIn(condition, "the value must be a list");
    if (condition.values().empty())
        return invalidIn(condition, "the list is empty");
    for (const json::Value &each : condition.values()) {
        if (const Result<> sound = checkValue(condition, each); !sound)
            return invalidIn(condition, sound.error().message);
    }
    return {};
}

Result<> checkExpressions(const Condition &condition)
{
    if (condition.operation < Operator::Matches)
        return {};
    for (const json::Value &value : condition.values()) {
        const Expression expression{std::string(value.text())};
        if (const RE2 &compiled = expression.compiled(); !compiled.ok())
            return invalidIn(condition,
                             quote(value.text()) + " is not a regular expression: " + compiled.error());
    }
    return {};
}

std::unique_ptr<const CompiledCondition> CompiledCondition::of(const Condition &condition,
                                                               const Context &context)
{
    const DerivedArgument *derived = findDerivedArgument(condition.argument);
    return derived ? derived->compile(condition, context)
                   : std::make_unique<CompiledCondition>(condition, context);
}

CompiledCondition::CompiledCondition(Condition condition, const Context &context)
    : m_condition(std::move(condition))
    , m_restricts(context.restricts)
{
    for (const json::Value &value : m_condition.values()) {
        if (m_condition.operation >= Operator::Matches)
            m_expressions.push_back(std::make_unique<const Expression>(std::string(value.text())));
    }
}

bool CompiledCondition::isNegated() const
{
    const Operator operation = m_condition.operation;
    return operation == Operator::NotEqual || operation == Operator::NotIn || operation == Operator::NotGlob
           || operation == Operator::NotMatches;
}

bool CompiledCondition::fitsText(std::string_view text) const
{
    if (!m_expressions.empty())
        return std::ranges::any_of(m_expressions, [&](const auto &expression) {
            return expression->matches(text).value_or(m_restricts != isNegated());
        });
    const bool isGlob = m_condition.operation >= Operator::Glob;
    return std::ranges::any_of(m_condition.values(), [&](const json::Value &value) {
        return isGlob ? matchesWildcard(value.text(), text) : value.text() == text;
    });
}

Truth CompiledCondition::truthOfValue(const json::Value &actual) const
{
    const Operator operation = m_condition.operation;
    const std::span<const json::Value> wanted = m_condition.values();
    const auto isOfType = [&](const json::Value &value) { return value.typeName() == actual.typeName(); };
    if (std::ranges::none_of(wanted, isOfType))
        return Truth::TypeInDoubt;
    const bool fits =
        operation >= Operator::Glob
            ? fitsText(actual.text())
            : std::ranges::any_of(wanted, [&](const json::Value &value) {
                  return isOfType(value)
                         && Constraint::compare(
                             actual, operation < Operator::Equal ? Comparison(operation) : Comparison::Equal,
                             value);
              });
    return fits != isNegated() ? Truth::Yes : Truth::No;
}

Truth CompiledCondition::truthFor(const json::Value &input, const Part &, PathResolver &) const
{
    const FoundArgument found = findArgument(input, m_condition.argument);
    if (found.isAmbiguous)
        return Truth::TypeInDoubt;
    return found.value ? truthOfValue(*found.value) : isNegated() && m_restricts ? Truth::Yes : Truth::No;
}

} // namespace tw
