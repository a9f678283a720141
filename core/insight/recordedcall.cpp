#include "core/insight/recordedcall.h"

#include "core/agents/knownagent.h"
#include "core/audit/scrubber.h"
#include "core/audit/secrets/secrets.h"
#include "core/json/write.h"
#include "core/policy/conditions/argument.h"
#include "core/policy/conditions/derivedargument.h"
#include "core/rules/localfacts.h"
#include "core/rules/wildcards.h"
#include "core/store/rules/rulestore.h"
#include "core/store/search/auditsearch.h"

#include <QByteArray>

#include <re2/re2.h>

namespace tw {
namespace {

bool holdsMark(std::string_view text)
{
    return contains(text, redactedMark) || contains(text, cutMark);
}

bool isCut(const json::Value &value)
{
    return contains(json::write(value), cutMark);
}

/// Whether all texts that start so fare alike with the expression.
bool isSettledByStart(const std::string &pattern, const std::string &start)
{
    // A replay asks about the same few patterns for each call.
    thread_local std::unordered_map<std::string, Expression> kept;
    if (constexpr std::size_t maxKept = 256; kept.size() >= maxKept)
        kept.clear();
    const RE2 *expression = &kept.try_emplace(pattern, pattern).first->second.compiled();
    if (pattern.ends_with(".*") && RE2::FullMatch(start, *expression)
        && RE2::FullMatch(start + "\x01\n", *expression))
        return true;
    std::string least;
    std::string greatest;
    return expression->PossibleMatchRange(&least, &greatest, 16)
           && (start < least.substr(0, start.size()) || start > greatest);
}

/// A secret is taken to be any text, and the rest to be as it stands.
bool couldFitEitherWay(const Condition &condition, const std::string &text)
{
    if (!holdsMark(text))
        return false;
    if (contains(text, cutMark) || condition.operation < Operator::Equal)
        return true;
    if (condition.operation >= Operator::Matches)
        return !std::ranges::all_of(condition.values(), [&](const json::Value &pattern) {
            return isSettledByStart(std::string(pattern.text()), text.substr(0, text.find(redactedMark)));
        });
    const std::string shape = QByteArray::fromStdString(text).replace(redactedMark, "*").toStdString();
    const auto any = [&](const auto &test) {
        return std::ranges::any_of(condition.values(), [&](const json::Value &value) {
            return test(json::plainText(value), shape);
        });
    };
    return any(patternsOverlap) && !(condition.operation >= Operator::Glob && any(coversPattern));
}

bool looksAtHiddenValue(const Condition &condition, const json::Value &input, const Part &part)
{
    if (!condition.isDerived()) {
        const auto [value, isAmbiguous] = findArgument(input, condition.argument);
        if (isAmbiguous)
            return holdsMark(json::write(input));
        return value && value->isString() && couldFitEitherWay(condition, std::string(value->text()));
    }
    // What was cut out of a script or a patch may be any command and any file.
    if (std::ranges::any_of(std::array{"command", "cmd", "input", "patch"},
                            [&](const char *key) { return isCut(input[key]); }))
        return true;
    if (condition.argument == effectArgument.name)
        return false;
    if (condition.argument == hostArgument.name)
        return contains(part.host, lowered(redactedMark.substr(1, 8)));
    if (condition.argument == pathArgument.name)
        return std::ranges::any_of(part.paths, holdsMark);
    return std::ranges::any_of(findDerivedArgument(condition.argument)->valuesOf(part),
                               std::bind_front(couldFitEitherWay, condition));
}

bool looksAtHiddenValue(const Policy &policy, Judgement judgement, const json::Value &input, const Part &part)
{
    if (judgement < Judgement::OtherConditions)
        return false;
    // A policy on other effects than this one has no use for its path or its command.
    if (std::ranges::any_of(policy.when, [&](const Condition &each) {
            return each.argument == effectArgument.name
                   && (each.operation == Operator::Equal || each.operation == Operator::In)
                   && std::ranges::count(each.values(), json::Value(part.effectName)) == 0 && !isCut(input);
        }))
        return false;
    const bool constraintsMatter = judgement >= Judgement::ConstraintFailed && policy.action != Action::Deny;
    const std::span constraints =
        std::span(policy.constraints).first(constraintsMatter ? policy.constraints.size() : 0);
    // Arguments that were cut as a whole are one text.
    if (input.isString() && isCut(input))
        return !policy.when.empty() || !constraints.empty();
    return std::ranges::any_of(policy.when,
                               [&](const Condition &each) { return looksAtHiddenValue(each, input, part); })
           || std::ranges::any_of(constraints, [&](const Constraint &each) {
                  return couldFitEitherWay(
                      {each.argument, Operator(each.comparison), json::plainText(each.value)},
                      json::plainText(input[each.argument]));
              });
}

} // namespace

Result<Entry> loadCall(Trail &trail, EntryId id)
{
    Result<Entry> entry = trail.entry(id);
    if (entry && entry->kind != Kind::Call)
        return invalid("entry " + std::to_string(number(id)) + " is "
                       + (entry->kind == Kind::Admin ? "an admin change"
                                                     : "of the kind " + std::string(nameOf(entry->kind)))
                       + ", not a call");
    return entry;
}

Result<Decider> currentDecider(Store &store)
{
    TW_ASSIGN(Rules rules, RuleStore(store).load());
    return deciderFor(std::move(rules));
}

Decider deciderForHistory(Rules rules, const std::string &home)
{
    for (const KnownAgent *agent : knownAgents()) {
        const std::string &id = agent->about.id;
        if (std::ranges::count(rules.agents, id, &Agent::id) == 0)
            rules.agents.push_back({id, tagsOfCodingAgent(id)});
    }
    return {std::move(rules), home};
}

bool hasHiddenValues(const Entry &entry)
{
    return entry.input && holdsMark(entry.input->text);
}

bool restsOnHiddenValue(const Decider &decider, const Call &call, const FileSystem &disk)
{
    const Facts facts{now(), disk};
    if (decider.decide(call, facts).precedesPolicies())
        return false;
    const std::span<const StoredPolicy> policies = decider.engine().policies();
    for (const PartDecision &each : decider.decideParts(call, facts)) {
        const Part *effect = each.decidingEffect();
        const std::vector<Judgement> judgements = decider.explain(call, facts, each.part, effect);
        for (std::size_t rank = 0; rank < judgements.size(); ++rank) {
            const Policy &policy = policies[rank].rule;
            const Part &seen = effect && isAboutEffects(policy) ? *effect : each.part;
            if (looksAtHiddenValue(policy, judgements[rank], call.input, seen))
                return true;
        }
    }
    return false;
}

} // namespace tw
