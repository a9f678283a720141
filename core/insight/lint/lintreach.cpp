#include "core/insight/lint/lintchecks.h"
#include "core/policy/conditions/derivedargument.h"
#include "core/rules/wildcards.h"
#include "core/rules/wording.h"

#include <set>

// This check errs on the side of silence: a policy that it reports never decides.
namespace tw::lint {
namespace {

bool anyCovers(const Strings &patterns, std::string_view inner)
{
    return std::ranges::any_of(patterns,
                               [&](const std::string &outer) { return coversPattern(outer, inner); });
}

/// The blank tag stands for having none, which only an empty list takes.
bool coversTag(const Strings &patterns, std::string_view tag)
{
    return patterns.empty() || (!tag.empty() && anyCovers(patterns, tag));
}

const Strings &tagsOrBlank(const Strings &tags)
{
    static const Strings blank{""};
    return tags.empty() ? blank : tags;
}

/// For two bounds on a number: `> 1000` lies within `> 100`.
bool liesWithin(const Condition &narrow, const Condition &wide)
{
    const auto isUpper = [](const Condition &bound) { return bound.operation <= Operator::LessOrEqual; };
    return isUpper(narrow) == isUpper(wide) && narrow.value.number()
           && Constraint::compare(narrow.value, Comparison(wide.operation), wide.value);
}

bool implies(const Condition &narrow, const std::optional<Strings> &inner, const Condition &wide,
             const std::optional<Strings> &outer)
{
    if (narrow.argument != wide.argument)
        return false;
    if (narrow == wide)
        return true;
    if (narrow.operation < Operator::Equal && wide.operation < Operator::Equal)
        return liesWithin(narrow, wide);
    if (!inner || !outer)
        return false;
    // A path's star stops at a slash, and links are followed, so only the same pattern is sure to cover one.
    return std::ranges::all_of(*inner, [&](const std::string &pattern) {
        return narrow.argument == pathArgument.name ? std::ranges::count(*outer, pattern) > 0
                                                    : anyCovers(*outer, pattern);
    });
}

/// Whether it can refuse a call for a word of a command, which most policies are not shown.
bool judgesOperands(const Policy &policy)
{
    return policy.canDeny() && !isAboutEffects(policy)
           && std::ranges::any_of(policy.when, [&](const Condition &condition) {
                  return policy.action == Action::Allow ? condition.isDerived()
                                                        : condition.argument == pathArgument.name
                                                              && condition.operation == Operator::Glob;
              });
}

bool hasOneAnswer(const Policy &policy)
{
    return policy.action == Action::Deny || (policy.constraints.empty() && policy.denyFunctions.empty());
}

/// Whether `earlier` decides whenever `later` would, for the tags and functions that they share.
bool preempts(const Scope &first, const Scope &second)
{
    const Policy &earlier = *first.policy;
    const Policy &later = *second.policy;
    if (earlier.expiresAt.value_or(Timestamp::max()) < later.expiresAt.value_or(Timestamp::max())
        || (earlier.looksBack()
            && (earlier.after != later.after || earlier.unlessAfter != later.unlessAfter
                || earlier.action != later.action))
        || (judgesOperands(later) && !judgesOperands(earlier)))
        return false;
    // The paths and commands of effects are not those of the parts that other policies see.
    if (!earlier.when.empty() && isAboutEffects(earlier) != isAboutEffects(later))
        return false;
    // A deny or ask policy sees more of a call than an allow does, and in a doubt the stricter of two wins.
    return earlier.when.empty()
           || (strictnessOf(earlier.action) >= strictnessOf(later.action) && hasOneAnswer(earlier)
               && hasOneAnswer(later) && std::ranges::all_of(earlier.when, [&](const Condition &wide) {
                      return std::ranges::any_of(later.when, [&](const Condition &narrow) {
                          return implies(narrow, second.patternsOf(narrow), wide, first.patternsOf(wide));
                      });
                  }));
}

using Scopes = std::vector<const Scope *>;

Scopes coveringTag(Scopes scopes, Strings Scope::*side, const std::string &tag)
{
    std::erase_if(scopes, [&](const Scope *scope) { return !coversTag(scope->*side, tag); });
    return scopes;
}

/// Those that between them take every caller, target and function of `scope`; none if one is left over.
std::set<const Scope *> coverOf(const Scope &scope, const Scopes &earlier)
{
    std::set<const Scope *> cover;
    for (const std::string &caller : tagsOrBlank(scope.callers)) {
        const Scopes forCaller = coveringTag(earlier, &Scope::callers, caller);
        for (const std::string &target : tagsOrBlank(scope.targets)) {
            const Scopes forBoth = coveringTag(forCaller, &Scope::targets, target);
            for (const std::string &function : scope.functions) {
                const auto first = std::ranges::find_if(forBoth, [&](const Scope *other) {
                    return anyCovers(other->functions, function) && preempts(*other, scope);
                });
                if (first == forBoth.end())
                    return {};
                cover.insert(*first);
            }
        }
    }
    return cover;
}

} // namespace

std::vector<Flaw> findUnreachable(const std::vector<Scope> &scopes, const Step &step)
{
    std::vector<Flaw> flaws;
    Scopes earlier;
    for (const Scope &scope : scopes) {
        if (!step())
            break;
        Strings names;
        for (const Scope *other : coverOf(scope, earlier))
            names.push_back(other->policy->name);
        if (names.empty()) {
            earlier.push_back(&scope);
            continue;
        }
        Strings quoted;
        std::ranges::transform(names, std::back_inserter(quoted), quote);
        flaws.push_back({FlawType::Unreachable, scope.policy->name,
                         "it can never decide: " + inWords(quoted, "and")
                             + (names.size() == 1 ? " comes first and covers" : " come first and cover")
                             + " every call that it does",
                         std::move(names)});
    }
    return flaws;
}

} // namespace tw::lint
