#include "core/insight/lint/lintchecks.h"
#include "core/insight/lint/trialinputs.h"
#include "core/json/write.h"
#include "core/policy/conditions/derivedargument.h"
#include "core/policy/toolkinds.h"
#include "core/rules/localfacts.h"
#include "core/rules/wildcards.h"

#include <bitset>

// A tie is reported only with a call that shows it, so each guess is put to the real engine.
namespace tw::lint {
namespace {

constexpr int maxRivalsTried = 32;
constexpr std::size_t maxTagSets = 512;

bool anyOverlap(const Strings &some, const Strings &others)
{
    return std::ranges::find_first_of(some, others, patternsOverlap) != some.end();
}

/// Any two tags could meet on one call. They count as meeting only where something is known to have both.
class TagMeetings {
public:
    TagMeetings(const std::vector<Scope> &scopes, Strings Scope::*side, const std::vector<Strings> &held)
        : m_scopes(scopes)
        , m_side(side)
        , m_fits(scopes.size())
    {
        for (const Strings &tags : held) {
            if (tags.size() < 2 || m_sets.size() == maxTagSets)
                continue;
            for (std::size_t i = 0; i < scopes.size(); ++i)
                m_fits[i][m_sets.size()] = anyOverlap(scopes[i].*side, tags);
            m_sets.push_back(&tags);
        }
    }

    /// Tags that both policies are for.
    std::optional<Strings> tagsFor(std::size_t first, std::size_t second) const
    {
        const Strings &some = m_scopes[first].*m_side;
        const Strings &others = m_scopes[second].*m_side;
        if (some.empty() || others.empty()) {
            const Strings &named = some.empty() ? others : some;
            return named.empty() ? Strings() : Strings{*commonMatch(named.front(), "*")};
        }
        if (Strings common = commonMatches(some, others); !common.empty())
            return Strings{std::move(common.front())};
        const std::bitset shared = m_fits[first] & m_fits[second];
        for (std::size_t set = 0; shared.any(); ++set) {
            if (shared[set])
                return *m_sets[set];
        }
        return std::nullopt;
    }

private:
    const std::vector<Scope> &m_scopes;
    Strings Scope::*m_side;
    std::vector<const Strings *> m_sets;
    std::vector<std::bitset<maxTagSets>> m_fits;
};

bool answerAlike(const Policy &a, const Policy &b)
{
    return a.action == b.action
           && (a.action == Action::Deny
               || (a.constraints == b.constraints && a.denyFunctions == b.denyFunctions));
}

Rules rulesOf(std::span<const Scope> scopes)
{
    Rules rules;
    for (const Scope &scope : scopes)
        rules.policies.push_back({PolicyId(rules.policies.size() + 1), *scope.policy});
    return rules;
}

class TieFinder {
public:
    TieFinder(const std::vector<Scope> &scopes, const TagSets &held)
        : m_scopes(scopes)
        , m_callers(scopes, &Scope::callers, held.callers)
        , m_targets(scopes, &Scope::targets, held.targets)
        , m_all(rulesOf(scopes), homeFolder())
        , m_alone(scopes.size())
    {
    }

    /// Its tie with the first of the policies from `begin` on that wins against it by age alone.
    std::optional<Flaw> tieOf(std::size_t second, std::size_t begin)
    {
        int tried = 0;
        for (std::size_t first = begin; first < second && tried < maxRivalsTried; ++first) {
            if (answerAlike(*m_scopes[first].policy, *m_scopes[second].policy)
                || excludeEachOther(first, second))
                continue;
            std::optional<Strings> callerTags = m_callers.tagsFor(first, second);
            std::optional<Strings> targetTags = callerTags ? m_targets.tagsFor(first, second) : std::nullopt;
            if (!targetTags || !anyOverlap(m_scopes[first].functions, m_scopes[second].functions))
                continue;
            ++tried;
            if (auto flaw =
                    tryCalls(first, second,
                             {.callerTags = std::move(callerTags), .targetTags = std::move(targetTags)}))
                return flaw;
        }
        return std::nullopt;
    }

private:
    bool excludeEachOther(std::size_t first, std::size_t second) const
    {
        for (const Condition &one : m_scopes[first].policy->when) {
            for (const Condition &other : m_scopes[second].policy->when) {
                const std::optional<Strings> &some = m_scopes[first].patternsOf(one);
                const std::optional<Strings> &others = m_scopes[second].patternsOf(other);
                if (some && others && one.argument == other.argument && !anyOverlap(*some, *others))
                    return true;
            }
        }
        return false;
    }

    Decision decideAlone(std::size_t index, const Call &call)
    {
        if (!m_alone[index])
            m_alone[index] =
                std::make_unique<const Decider>(rulesOf(std::span(m_scopes).subspan(index, 1)), homeFolder());
        return m_alone[index]->decide(call, currentFacts());
    }

    std::optional<Flaw> tryCalls(std::size_t first, std::size_t second, Call call)
    {
        const Policy &winner = *m_scopes[first].policy;
        const Policy &loser = *m_scopes[second].policy;
        if (std::ranges::count(winner.when, commandArgument.name, &Condition::argument)
                    + std::ranges::count(loser.when, commandArgument.name, &Condition::argument)
                > 0
            || isAboutEffects(winner) || isAboutEffects(loser))
            addOnce(*call.targetTags, kinds::shell);
        if (isAboutEffects(winner) || isAboutEffects(loser))
            call.cwd = trialProject;

        const Strings functions = commonMatches(m_scopes[first].functions, m_scopes[second].functions);
        for (json::Value &input : trialInputs(winner, loser)) {
            call.input = std::move(input);
            for (const std::string &function : functions) {
                call.function = function;
                const Decision wins = decideAlone(first, call);
                const Decision loses = wins.policy ? decideAlone(second, call) : Decision();
                if (loses.policy && loses.action != wins.action
                    && m_all.decide(call, currentFacts()).policy == winner.name)
                    return Flaw{FlawType::Tie,
                                loser.name,
                                describeTie(wins, loses, loser.priority, call),
                                {winner.name},
                                call};
            }
        }
        return std::nullopt;
    }

    static std::string describeTie(const Decision &wins, const Decision &loses, std::int64_t priority,
                                   const Call &call)
    {
        return quote(*wins.policy) + " also has priority " + std::to_string(priority)
               + " and wins only because it is older: it answers " + std::string(nameOf(wins.action))
               + ", where this would answer " + std::string(nameOf(loses.action)) + ", to "
               + json::write(toJson(call));
    }

    const std::vector<Scope> &m_scopes;
    TagMeetings m_callers;
    TagMeetings m_targets;
    Decider m_all;
    std::vector<std::unique_ptr<const Decider>> m_alone;
};

} // namespace

std::vector<Flaw> findTies(const std::vector<Scope> &scopes, const TagSets &held, const Step &step)
{
    std::vector<Flaw> flaws;
    TieFinder finder(scopes, held);
    for (std::size_t begin = 0, index = 0; index < scopes.size() && step(); ++index) {
        if (scopes[index].policy->priority != scopes[begin].policy->priority)
            begin = index;
        if (std::optional<Flaw> tie = finder.tieOf(index, begin))
            flaws.push_back(std::move(*tie));
    }
    return flaws;
}

} // namespace tw::lint
