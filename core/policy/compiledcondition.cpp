#include "core/policy/compiledcondition.h"

#include "core/policy/argument.h"
#include "core/policy/constraint.h"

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
    if (condition.argument != pathArgument || operation >= Operator::Matches)
        return {};
    if (operation < Operator::Glob && value.text().find('*') != std::string_view::npos)
        return invalid("a pattern with * needs the operator glob");
    return PathPattern::check(value.text());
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
    if (argument.starts_with('@') && argument != commandArgument && argument != pathArgument)
        return invalid(quote(argument) + " is not @command or @path");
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

CompiledCondition::CompiledCondition(Condition condition, bool restricts)
    : m_condition(std::move(condition))
    , m_restricts(restricts)
{
    for (const json::Value &value : m_condition.values()) {
        if (m_condition.operation >= Operator::Matches)
            m_expressions.push_back(std::make_shared<const Expression>(std::string(value.text())));
        else if (isAboutPath())
            m_paths.emplace_back(value.text());
    }
}

bool CompiledCondition::isNegated() const
{
    const Operator operation = m_condition.operation;
    return operation == Operator::NotEqual || operation == Operator::NotIn || operation == Operator::NotGlob
           || operation == Operator::NotMatches;
}

bool CompiledCondition::isSpecific() const
{
    const auto hasWildcard = [](const json::Value &value) {
        return value.text().find('*') != std::string_view::npos;
    };
    return !isNegated()
           && (isAboutPath()
               || (isAboutCommand() && m_expressions.empty()
                   && (m_condition.operation != Operator::Glob
                       || std::ranges::none_of(m_condition.values(), hasWildcard))));
}

bool CompiledCondition::fitsText(std::string_view text) const
{
    if (!m_expressions.empty())
        return std::ranges::any_of(m_expressions, [&](const auto &expression) {
            return expression->matches(text).value_or(m_restricts != isNegated());
        });
    const bool isGlob = m_condition.operation >= Operator::Glob;
    const bool mayBeBare = isGlob && isAboutCommand();
    return std::ranges::any_of(m_condition.values(), [&](const json::Value &value) {
        const std::string_view pattern = value.text();
        return (isGlob ? matchesWildcard(pattern, text) : pattern == text)
               || (mayBeBare && pattern.ends_with(" *")
                   && matchesWildcard(pattern.substr(0, pattern.size() - 2), text));
    });
}

bool CompiledCondition::fitsPath(const std::string &path, PathResolver &resolver) const
{
    // A match that is only possible counts wherever it leads to the stricter answer.
    return m_paths.empty() ? fitsText(path) : std::ranges::any_of(m_paths, [&](const PathPattern &pattern) {
        return m_restricts != isNegated() ? pattern.mayMatch(path, resolver)
                                          : pattern.matches(path, resolver);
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

Truth CompiledCondition::truthFor(const json::Value &input, const Part &part, PathResolver &resolver) const
{
    const bool negated = isNegated();
    if (isAboutPath()) {
        const auto holds = [&](const std::string &path) { return fitsPath(path, resolver) != negated; };
        if (part.paths.empty())
            return part.hidesWords && m_restricts ? Truth::CommandInDoubt : Truth::No;
        return (m_restricts ? std::ranges::any_of(part.paths, holds) : std::ranges::all_of(part.paths, holds))
                   ? Truth::Yes
                   : Truth::No;
    }
    if (isAboutCommand()) {
        if (!part.commands)
            return Truth::No;
        const bool holds =
            std::ranges::any_of(std::span(*part.commands).first(m_restricts ? part.commands->size() : 1),
                                [&](const std::string &form) { return fitsText(form) != negated; });
        // `sudo *` fits `sudo $TOOL` whatever the variable holds.
        if (!part.doubt.empty() && !(holds && m_restricts && !negated))
            return Truth::CommandInDoubt;
        return holds ? Truth::Yes : Truth::No;
    }

    const FoundArgument found = findArgument(input, m_condition.argument);
    if (found.isAmbiguous)
        return Truth::TypeInDoubt;
    return found.value ? truthOfValue(*found.value) : negated && m_restricts ? Truth::Yes : Truth::No;
}

} // namespace tw
