#include "tests/support/linearevaluator.h"

#include <QString>
#include <QStringList>

#include <cmath>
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
    const std::string pattern = QByteArray::fromStdString(std::string(wanted.text()))
                                    .replace("$PROJECT", "/none/work")
                                    .replace("$TEMP", "/tmp")
                                    .replace("$STORE", "/none/vault")
                                    .toStdString();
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
Holds holds(const Condition &condition, const json::Value &actual, bool restricts, bool isOfEffect)
{
    const std::string_view op = nameOf(condition.operation);
    const bool negated = op == "!=" || op.starts_with("not_");
    if (condition.argument == "@effect" && actual == "unknown" && !restricts)
        return Holds::No;
    if (actual.isNull())
        return negated && restricts && !condition.argument.starts_with('@') ? Holds::Yes : Holds::No;
    bool hasType = false;
    bool fits = false;
    for (const json::Value &wanted : condition.value.itemsOrSelf()) {
        hasType |= wanted.typeName() == actual.typeName();
        fits |= wanted.typeName() == actual.typeName() && fitsOne(condition, actual, wanted);
    }
    if (condition.argument == "@command" && actual.text().starts_with('$') && !isOfEffect
        && !(fits && restricts && !negated))
        return Holds::UnknownCommand;
    return !hasType ? Holds::WrongType : fits != negated ? Holds::Yes : Holds::No;
}

/// What the few commands of the tests do, each as the derived arguments that a policy on effects sees.
json::Array effectsOfCommand(const QString &command)
{
    const auto effect = [&](const char *name, const char *key = "", const QString &value = {}) {
        return json::Object{
            {"@effect", name}, {"@command", command.toStdString()}, {key, value.toStdString()}};
    };
    const QStringList words = command.split(u' ');
    const auto pathAt = [&](int at) {
        return words[at].startsWith(u'/') ? words[at] : u"/none/work/"_s + words[at];
    };
    if (words[0] == u"ls")
        return {effect("file.read", "@path", u"/none/work"_s)};
    if (words[0] == u"rm")
        return {effect("file.delete", "@path", pathAt(1))};
    if (words[0] == u"cp")
        return {effect("file.read", "@path", pathAt(1)), effect("file.write", "@path", pathAt(2))};
    if (words[0] == u"curl")
        return {effect("net.fetch", "@host", words[1])};
    if (command == u"git push")
        return {effect("publish")};
    return command.startsWith(u'$') ? json::Array{effect("unknown")} : json::Array();
}

std::vector<json::Value> partsOfCall(const Call &call)
{
    std::vector<json::Value> parts;
    for (const json::Value &path : call.input["paths"].items())
        parts.push_back(call.input.with("@path", path));
    for (const QString &command :
         QString::fromUtf8(QByteArrayView(call.input["command"].text())).split(u" && "_s, Qt::SkipEmptyParts))
        parts.push_back(call.input.with("@command", command.toStdString()));
    if (parts.empty())
        parts.push_back(call.input);
    return parts;
}

Holds holdsForPart(const Lookback &lookback, bool restricts, const json::Value &part)
{
    Holds least = Holds::Yes;
    for (const Condition &condition : lookback.when) {
        const json::Array effects =
            effectsOfCommand(QString::fromUtf8(QByteArrayView(part["@command"].text())));
        const json::Value &seen =
            condition.argument == "@effect" && !effects.empty() ? effects.front() : part;
        least = std::min(least, holds(condition, seen[condition.argument], restricts, false));
    }
    return least;
}

bool isCountedKind(const Lookback &lookback, const Call &call)
{
    return (lookback.functions.empty()
            || anyFits(simplified(lookback.functions), simplified({call.function})))
           && (lookback.targetTags.empty()
               || anyFits(lookback.targetTags, call.targetTags.value_or(Strings())));
}

bool haveOneOwner(Per per, const Call &a, const Call &b)
{
    const bool isOneSession = a.session == b.session && (!a.session.empty() || a.caller == b.caller);
    return per == Per::Session ? isOneSession
           : per == Per::Agent ? a.caller == b.caller
                               : per == Per::All || a.cwd == b.cwd;
}

/// The tests' amounts are whole cents.
std::optional<long> centsOf(const json::Value &amount)
{
    return amount.number() && amount.number()->toDouble() >= 0
               ? std::optional(std::lround(amount.number()->toDouble() * 100))
               : std::nullopt;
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
    json::Value effect; ///< Null if the part is judged without one.
    Action unmatched;
    Timestamp time;
    const Call &call;
    std::span<const json::Value> partsBefore;
};

/// The least and the most that a count or a sum may come to.
struct LinearEvaluator::Range {
    long least = 0;
    long most = 0;

    void add(Holds counts, std::optional<long> amount)
    {
        least += counts == Holds::Yes ? amount.value_or(0) : 0;
        most += counts == Holds::No ? 0 : amount.value_or(1'000'000);
    }
    Holds meets(const Lookback &lookback) const
    {
        const long needed = lookback.sum.empty() ? lookback.count : *centsOf(lookback.over) + 1;
        return least >= needed ? Holds::Yes : most >= needed ? Holds::WrongType : Holds::No;
    }
};

LinearEvaluator::Range LinearEvaluator::addUp(const Lookback &lookback, bool restricts,
                                              const Subject &subject) const
{
    const auto amountOf = [&](const Call &call) {
        return lookback.sum.empty() ? 1 : centsOf(call.input[lookback.sum]);
    };
    const bool takesCommands = std::ranges::any_of(lookback.when, &Condition::isDerived)
                               && lookback.statuses.empty() && lookback.sum.empty() && !lookback.onlySame;
    Range range;
    for (const auto &[call, time, status] : m_earlier) {
        if (!isCountedKind(lookback, call) || !haveOneOwner(lookback.per, call, subject.call)
            || (lookback.window() && subject.time - time >= *lookback.window())
            || (!lookback.statuses.empty() && !anyFits(lookback.statuses, {status}))
            || (lookback.onlySame
                && (call.function != subject.call.function || call.input != subject.call.input)))
            continue;
        Holds counts = Holds::No;
        for (const json::Value &part : partsOfCall(call)) {
            if (takesCommands)
                range.add(holdsForPart(lookback, restricts, part), 1);
            else
                counts = std::max(counts, holdsForPart(lookback, restricts, part));
        }
        range.add(counts, amountOf(call));
    }
    if (!lookback.sum.empty()) {
        range.add(Holds::Yes, amountOf(subject.call));
    } else if (takesCommands && isCountedKind(lookback, subject.call)) {
        for (const json::Value &part : subject.partsBefore)
            range.add(holdsForPart(lookback, restricts, part), 1);
    }
    return range;
}

LinearEvaluator::Answer LinearEvaluator::decideFrom(std::size_t first, Subject subject) const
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
        const auto names = [&](const char *argument) {
            return std::ranges::count(policy.when, argument, &Condition::argument) > 0;
        };
        const auto holdsAll = [&](const json::Value &part) {
            Holds least = Holds::Yes;
            for (const Condition &condition : policy.when) {
                const json::Value &actual =
                    (condition.isDerived() ? part : subject.input)[condition.argument];
                least = std::min(
                    least, holds(condition, actual, policy.action != Action::Allow, part.find("@effect")));
            }
            return least;
        };
        const bool isOnEffects = names("@effect") || names("@host");
        Holds all = !isOnEffects              ? holdsAll(subject.input)
                    : subject.effect.isNull() ? Holds::No
                                              : holdsAll(subject.effect);
        for (const Constraint &constraint : policy.constraints)
            denies |= !satisfies(subject.input, constraint);
        const bool namesFiles = std::ranges::any_of(policy.when, [](const Condition &each) {
            return each.argument == "@path" && !nameOf(each.operation).starts_with("not_")
                   && each.operation != Operator::NotEqual;
        });
        if (!isOnEffects && namesFiles && policy.action == Action::Allow && !denies
            && holdsAll(subject.effect) == Holds::Yes)
            subject.effect = {};
        if (policy.after)
            all = std::min(
                all, addUp(*policy.after, policy.action != Action::Allow, subject).meets(*policy.after));
        if (policy.unlessAfter) {
            const Holds met = addUp(*policy.unlessAfter, policy.action == Action::Allow, subject)
                                  .meets(*policy.unlessAfter);
            all = std::min(all, met == Holds::Yes ? Holds::No : met == Holds::No ? Holds::Yes : met);
        }
        if (all == Holds::No)
            continue;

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
    const std::vector<json::Value> parts = partsOfCall(call);
    Subject subject{simplified(call.callerTags.value_or(Strings())),
                    simplified(call.targetTags.value_or(Strings())),
                    simplified({call.function}),
                    {},
                    {},
                    unmatched,
                    time,
                    call};
    std::optional<Answer> strictest;
    for (const json::Value &part : parts) {
        subject.input = part;
        subject.partsBefore = {parts.data(), &part};
        json::Array effects =
            part.find("@path") ? json::Array{json::Object{{"@effect", "file.read"}, {"@path", part["@path"]}}}
                               : effectsOfCommand(QString::fromUtf8(QByteArrayView(part["@command"].text())));
        if (effects.empty() || effects.front()["@effect"] == "unknown")
            effects.emplace_back();
        for (const json::Value &effect : effects) {
            subject.effect = effect;
            if (Answer answer = decideFrom(0, subject);
                !strictest || severity(answer.action) > severity(strictest->action))
                strictest = std::move(answer);
        }
    }
    return *strictest;
}

Action actionInTeam(Action local, bool localEnforces, Action baseline, bool baselineEnforces)
{
    for (const Action action : {Action::Deny, Action::Ask}) {
        if ((localEnforces && local == action) || (baselineEnforces && baseline == action))
            return action;
    }
    return Action::Allow;
}

} // namespace tw::test
