#include "core/audit/secrets/secrets.h"
#include "core/base/spelling.h"
#include "core/insight/lint/lintchecks.h"
#include "core/policy/conditions/argument.h"
#include "core/policy/toolkinds.h"
#include "core/rules/localfacts.h"
#include "core/rules/packs.h"

#include <map>
#include <set>

// Names that a policy uses and nothing else does, which are usually misspelt.
namespace tw::lint {
namespace {

using NameSet = std::set<std::string, std::less<>>;

/// `; did you mean "amount"?`, or nothing if no name comes close.
std::string suggestionFor(std::string_view name, const NameSet &names)
{
    const std::optional<std::string> nearest = nearestName(name, names);
    return nearest ? "; did you mean " + quote(*nearest) + '?' : "";
}

void addArgumentNames(const json::Value &shape, const std::string &prefix, NameSet &names)
{
    constexpr std::size_t enough = 1000;
    for (const json::Member &member : shape.members()) {
        if (names.size() < enough)
            addArgumentNames(member.value, *names.insert(prefix + member.key).first + '.', names);
    }
}

/// Anything may have been inside a value that was redacted whole.
bool mayHave(const json::Value &shape, const std::string &dotted)
{
    for (std::size_t dot = dotted.find('.'); dot != std::string::npos; dot = dotted.find('.', dot + 1)) {
        const json::Value *outer = findArgument(shape, dotted.substr(0, dot)).value;
        if (outer && outer->text() == redactedMark)
            return true;
    }
    return findArgument(shape, dotted).value != nullptr;
}

/// What a policy asks of its calls, and what they have had so far.
struct ArgumentUse {
    explicit ArgumentUse(const Policy &policy)
    {
        for (const Constraint &constraint : policy.constraints)
            unseen.emplace(constraint.argument, "constraint");
        for (const Condition &condition : policy.when) {
            if (!condition.isDerived())
                unseen.emplace(condition.argument, "condition");
        }
        for (const std::optional<Lookback> *lookback : {&policy.after, &policy.unlessAfter}) {
            if (*lookback && !(*lookback)->sum.empty())
                unseen.emplace((*lookback)->sum, "sum");
        }
    }

    void add(const CallShape &shape)
    {
        std::erase_if(unseen, [&](const auto &argument) {
            const auto &[name, user] = argument;
            // A constraint's name is one key, dots and all.
            return shape.isPartial
                   || (user == "constraint" ? shape.call.input.find(name) != nullptr
                                            : mayHave(shape.call.input, name));
        });
        calls += shape.count;
        if (!unseen.empty() && shapes.size() < 100)
            shapes.push_back(&shape);
    }

    std::set<std::pair<std::string, std::string_view>> unseen;
    std::int64_t calls = 0;
    std::vector<const CallShape *> shapes;
};

NameSet allOf(const std::vector<Strings> &sets)
{
    NameSet names;
    for (const Strings &tags : sets)
        names.insert(tags.begin(), tags.end());
    return names;
}

bool isHeld(const std::string &pattern, const NameSet &held)
{
    const std::string_view start = std::string_view(pattern).substr(0, pattern.find('*'));
    for (auto tag = held.lower_bound(start); tag != held.end() && tag->starts_with(start); ++tag) {
        if (matchesWildcard(pattern, *tag))
            return true;
    }
    return false;
}

} // namespace

std::vector<Flaw> findUnknownArguments(const Decider &decider, const Traffic &traffic)
{
    const std::span<const StoredPolicy> policies = decider.engine().policies();
    std::vector<ArgumentUse> uses;
    uses.reserve(policies.size());
    for (const StoredPolicy &stored : policies)
        uses.emplace_back(stored.rule);
    for (const CallShape &shape : traffic) {
        for (const Engine::Rank rank : decider.policiesFor(shape.call, currentFacts()))
            uses[rank].add(shape);
    }

    std::vector<Flaw> flaws;
    for (std::size_t rank = 0; rank < policies.size(); ++rank) {
        const ArgumentUse &use = uses[rank];
        if (use.calls == 0 || use.unseen.empty())
            continue;
        NameSet seen;
        for (const CallShape *shape : use.shapes)
            addArgumentNames(shape->call.input, "", seen);
        const std::string whose =
            use.calls == 1 ? "the one recorded call that it is for does not have"
                           : "none of the " + grouped(use.calls) + " recorded calls that it is for has";
        for (const auto &[name, user] : use.unseen) {
            const std::string hint = seen.contains(name) ? "; only a condition can look inside an argument"
                                                         : suggestionFor(name, seen);
            flaws.push_back(
                {FlawType::UnknownArgument, policies[rank].rule.name,
                 joined(Strings{"a ", std::string(user), " is on ", quote(name), ", which ", whose, hint},
                        "")});
        }
    }
    return flaws;
}

std::vector<Flaw> findUnknownTags(const std::vector<Scope> &scopes, const TagSets &held, const Step &step)
{
    NameSet callers = allOf(held.callers);
    callers.emplace(readOnlyTag);
    NameSet targets = allOf(held.targets);
    targets.insert({kinds::shell, kinds::fileRead, kinds::fileWrite, kinds::web, kinds::other, "mcp"});

    std::vector<Flaw> flaws;
    const auto check = [&](const Policy &policy, const Strings &patterns, const NameSet &tags,
                           const char *side) {
        for (const std::string &pattern : patterns) {
            if (isHeld(pattern, tags) || pattern == "mcp:*")
                continue;
            const std::string suggestion = suggestionFor(pattern, tags);
            flaws.push_back({.type = FlawType::UnknownTag,
                             .policy = policy.name,
                             .message = joined(Strings{"no agent and no recorded call has the ", side,
                                                       " tag ", quote(pattern), suggestion},
                                               ""),
                             .awaitedTag = suggestion.empty() ? pattern : ""});
        }
    };
    for (const Scope &scope : scopes) {
        if (!step())
            break;
        check(*scope.policy, scope.callers, callers, "caller");
        check(*scope.policy, scope.targets, targets, "target");
        for (const std::optional<Lookback> *lookback : {&scope.policy->after, &scope.policy->unlessAfter}) {
            for (const std::string &tag : *lookback ? (*lookback)->targetTags : Strings()) {
                if (const std::string name = normalizedName(tag);
                    std::ranges::count(scope.targets, name) == 0)
                    check(*scope.policy, {name}, targets, "target");
            }
        }
    }
    return flaws;
}

} // namespace tw::lint
