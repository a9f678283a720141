#include "tests/support/linearevaluator.h"

#include <QString>
#include <QStringList>

#include <regex>

using namespace Qt::StringLiterals;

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
        const double a = std::stod(actual->number()->text);
        const double b = std::stod(constraint.value.number()->text);
        return a < b   ? op == "<" || op == "<=" || op == "!="
               : a > b ? op == ">" || op == ">=" || op == "!="
                       : op == "<=" || op == ">=" || op == "==";
    }
    return op == (scalarText(*actual) == scalarText(constraint.value) ? "==" : "!=");
}

enum class Holds { No, UnknownCommand, WrongType, Yes };

bool fitsOne(const Condition &condition, const json::Value &actual, const json::Value &wanted)
{
    const std::string_view op = nameOf(condition.operation);
    const std::string pattern(wanted.text());
    const std::string text(actual.text());
    if (op.ends_with("matches"))
        return std::regex_match(text, std::regex(pattern));
    if (op.ends_with("glob") && condition.argument == "@path")
        return std::regex_match(text, std::regex(QString::fromStdString(pattern)
                                                     .replace(u"/**"_s, u"(/.+)?"_s)
                                                     .replace(u"*"_s, u"[^/]*"_s)
                                                     .toStdString()));
    if (op.ends_with("glob"))
        return fitsByBacktracking(pattern, text)
               || (condition.argument == "@command" && pattern.ends_with(" *")
                   && fitsByBacktracking(pattern, text + ' '));
    return satisfies(
        json::Object{{"x", actual}},
        {"x", op.starts_with('<') || op.starts_with('>') ? *storedEnum<Comparison>(op) : Comparison::Equal,
         wanted});
}

/// `actual` is null if it is missing.
Holds holds(const Condition &condition, const json::Value &actual, bool restricts)
{
    const std::string_view op = nameOf(condition.operation);
    const bool negated = op == "!=" || op.starts_with("not_");
    if (actual.isNull())
        return negated && restricts && !condition.argument.starts_with('@') ? Holds::Yes : Holds::No;
    bool hasType = false;
    bool fits = false;
    for (const json::Value &wanted : condition.value.itemsOrSelf()) {
        hasType |= wanted.typeName() == actual.typeName();
        fits |= wanted.typeName() == actual.typeName() && fitsOne(condition, actual, wanted);
    }
    if (condition.argument == "@command" && actual.text().starts_with('$')
        && !(fits && restricts && !negated))
        return Holds::UnknownCommand;
    return !hasType ? Holds::WrongType : fits != negated ? Holds::Yes : Holds::No;
}

int severity(Action action)
{
    return int(std::string_view("allow ask deny").find(nameOf(action)));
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

struct LinearEvaluator::Subject {
    Strings callerTags;
    Strings targetTags;
    Strings function;
    json::Value input; ///< With the part as "@command" or "@path".
    Action unmatched;
    Timestamp time;
};

LinearEvaluator::Answer LinearEvaluator::decideFrom(std::size_t first, const Subject &subject) const
{
    for (std::size_t i = first; i < m_policies.size(); ++i) {
        const Policy &policy = m_policies[i];
        if (!policy.enabled || (policy.expiresAt && subject.time >= *policy.expiresAt))
            continue;
        if (!policy.callerTags.empty() && !anyFits(policy.callerTags, subject.callerTags))
            continue;
        if (!policy.targetTags.empty() && !anyFits(policy.targetTags, subject.targetTags))
            continue;
        bool denies = anyFits(policy.denyFunctions, subject.function);
        if (!denies && !policy.allowFunctions.empty() && !anyFits(policy.allowFunctions, subject.function))
            continue;
        Holds all = Holds::Yes;
        for (const Condition &condition : policy.when)
            all = std::min(
                all, holds(condition, subject.input[condition.argument], policy.action != Action::Allow));
        if (all == Holds::No)
            continue;
        for (const Constraint &constraint : policy.constraints)
            denies |= !satisfies(subject.input, constraint);

        Answer with{denies ? Action::Deny : policy.action, policy.name};
        if (all == Holds::Yes)
            return with;
        Answer without = decideFrom(i + 1, subject);
        if (all == Holds::UnknownCommand && with.action != without.action)
            return {Action::Ask, policy.name};
        return severity(with.action) > severity(without.action) ? with : without;
    }
    return {subject.unmatched};
}

LinearEvaluator::Answer LinearEvaluator::decide(const Call &call, Action unmatched, Timestamp time) const
{
    std::vector<json::Value> parts;
    for (const json::Value &path : call.input["paths"].items())
        parts.push_back(call.input.with("@path", path));
    for (const QString &command :
         QString::fromUtf8(QByteArrayView(call.input["command"].text())).split(u" && "_s, Qt::SkipEmptyParts))
        parts.push_back(call.input.with("@command", command.toStdString()));
    if (parts.empty())
        parts.push_back(call.input);

    Subject subject{simplified(call.callerTags.value_or(Strings())),
                    simplified(call.targetTags.value_or(Strings())),
                    simplified({call.function}),
                    {},
                    unmatched,
                    time};
    std::optional<Answer> strictest;
    for (const json::Value &part : parts) {
        subject.input = part;
        if (Answer answer = decideFrom(0, subject);
            !strictest || severity(answer.action) > severity(strictest->action))
            strictest = std::move(answer);
    }
    return *strictest;
}

} // namespace tw::test
