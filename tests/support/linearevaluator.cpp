#include "tests/support/linearevaluator.h"

#include <QString>

namespace tw::test {
namespace {

Strings simplified(const Strings &names)
{
    Strings result;
    for (const std::string &name : names) {
        if (const QString simple = QString::fromStdString(name).trimmed().toLower(); !simple.isEmpty())
            result.push_back(simple.toStdString());
    }
    return result;
}

bool anyFits(const Strings &patterns, const Strings &names)
{
    for (const std::string &pattern : patterns) {
        for (const std::string &name : names) {
            if (fitsByBacktracking(pattern, name))
                return true;
        }
    }
    return false;
}

std::string scalarText(const json::Value &value)
{
    if (value.number())
        return value.integer() ? std::to_string(*value.integer())
                               : QString::number(value.number()->toDouble(), 'g', 15).toStdString();
    if (value.isString())
        return std::string(value.text());
    return value.isNull() ? "null" : value.isTrue() ? "true" : "false";
}

bool satisfies(const json::Value &input, const Constraint &constraint)
{
    const json::Value *actual = input.find(constraint.argument);
    const std::string_view op = nameOf(constraint.comparison);
    if (!actual)
        return false;
    if (actual->number() && constraint.value.number()) {
        const long double a = std::stold(actual->number()->text);
        const long double b = std::stold(constraint.value.number()->text);
        return a < b   ? op == "<" || op == "<=" || op == "!="
               : a > b ? op == ">" || op == ">=" || op == "!="
                       : op == "<=" || op == ">=" || op == "==";
    }
    return op == (scalarText(*actual) == scalarText(constraint.value) ? "==" : "!=");
}

} // namespace

bool fitsByBacktracking(std::string_view pattern, std::string_view text)
{
    for (; !pattern.empty(); pattern.remove_prefix(1), text.remove_prefix(1)) {
        if (pattern.front() == '*')
            return fitsByBacktracking(pattern.substr(1), text)
                   || (!text.empty() && fitsByBacktracking(pattern, text.substr(1)));
        if (text.empty() || text.front() != pattern.front())
            return false;
    }
    return text.empty();
}

LinearEvaluator::LinearEvaluator(std::vector<Policy> policies)
    : m_policies(std::move(policies))
{
    std::ranges::stable_sort(m_policies, std::greater(), &Policy::priority);
    for (Policy &policy : m_policies) {
        for (Strings *list :
             {&policy.callerTags, &policy.targetTags, &policy.allowFunctions, &policy.denyFunctions})
            *list = simplified(*list);
    }
}

std::optional<LinearEvaluator::Answer> LinearEvaluator::decide(const Call &call) const
{
    const Strings callerTags = simplified(call.callerTags.value_or(Strings()));
    const Strings targetTags = simplified(call.targetTags.value_or(Strings()));
    const Strings function = simplified({call.function});
    for (const Policy &policy : m_policies) {
        if (!policy.enabled)
            continue;
        if (!policy.callerTags.empty() && !anyFits(policy.callerTags, callerTags))
            continue;
        if (!policy.targetTags.empty() && !anyFits(policy.targetTags, targetTags))
            continue;
        if (anyFits(policy.denyFunctions, function))
            return Answer{Action::Deny, policy.name};
        if (!policy.allowFunctions.empty() && !anyFits(policy.allowFunctions, function))
            continue;
        for (const Constraint &constraint : policy.constraints) {
            if (!satisfies(call.input, constraint))
                return Answer{Action::Deny, policy.name};
        }
        return Answer{policy.action, policy.name};
    }
    return std::nullopt;
}

} // namespace tw::test
