#include "core/rules/wording.h"

#include "core/platform/clock.h"
#include "core/policy/conditions/derivedargument.h"

namespace tw {
namespace {

bool hasStar(const Strings &patterns)
{
    return std::ranges::any_of(patterns, [](const std::string &pattern) { return trimmed(pattern) == "*"; });
}

std::string describeSide(const Strings &tags, const std::string &noun)
{
    if (tags.empty())
        return "any " + noun;
    return hasStar(tags) ? "any " + noun + " that has a tag" : noun + "s tagged " + inWords(tags, "or");
}

Strings constraintTexts(const Policy &policy)
{
    Strings texts;
    for (const Constraint &constraint : policy.constraints)
        texts.push_back(constraint.describe());
    return texts;
}

std::string describeLookbacks(const Policy &policy)
{
    return (policy.after ? "if " + policy.after->describe() : "")
           + (policy.after && policy.unlessAfter ? ", " : "")
           + (policy.unlessAfter ? "unless " + policy.unlessAfter->describe() : "");
}

/// Nobody can take in a list of long regular expressions at a glance.
std::string describeBriefly(const Condition &condition)
{
    const DerivedArgument *derived = findDerivedArgument(condition.argument);
    if (condition.operation < Operator::Matches || condition.values().size() < 2)
        return condition.describe();
    return (derived ? std::string(derived->noun) : condition.argument)
           + (condition.operation == Operator::Matches ? " has one of " : " has none of ")
           + std::to_string(condition.values().size()) + " listed forms";
}

std::string describeAllowing(const Policy &policy, bool coversAll, const std::string &route)
{
    std::string text = (policy.action == Action::Ask ? "Asks about " : "Allows ")
                       + (coversAll ? "every function" : inWords(policy.allowFunctions, "and")) + route;
    if (!policy.constraints.empty())
        text +=
            (policy.when.empty() ? " when " : ", provided that ") + inWords(constraintTexts(policy), "and");
    if (!policy.denyFunctions.empty())
        text += ", and denies " + inWords(policy.denyFunctions, "and");
    text += '.';
    if (policy.constraints.empty())
        return text;

    if (const std::string warning = describeImpossibleConstraint(policy); !warning.empty())
        return text + ' ' + warning;
    Strings arguments;
    for (const Constraint &constraint : policy.constraints)
        arguments.push_back(constraint.argument);
    const bool one = arguments.size() == 1;
    return text + (one ? " The constraint covers" : " The constraints cover")
           + " every allowed function: a call that breaks " + (one ? "it" : "one") + ", or has no "
           + inWords(arguments, "or") + " at all, is denied.";
}

std::string describeDenying(const Policy &policy, bool coversAll, const std::string &route)
{
    Strings functions = policy.allowFunctions;
    functions.insert(functions.end(), policy.denyFunctions.begin(), policy.denyFunctions.end());
    std::string text = "Denies " + (coversAll ? "every function" : inWords(functions, "and")) + route;
    if (coversAll && !policy.denyFunctions.empty())
        text += ", not only " + inWords(policy.denyFunctions, "and");
    text += coversAll ? "." : ". Other functions are left to later policies.";
    if (!policy.constraints.empty())
        text += " The constraints change nothing: the call is denied whether or not they hold.";
    return text;
}

} // namespace

std::string inWords(const Strings &items, const std::string &conjunction)
{
    if (items.size() < 2)
        return joined(items, "");
    return joined(std::span(items).first(items.size() - 1), ", ") + ' ' + conjunction + ' ' + items.back();
}

std::string describeEffect(const Policy &policy)
{
    const std::string route = " from " + describeSide(policy.callerTags, "caller") + " to "
                              + describeSide(policy.targetTags, "target")
                              + (policy.when.empty() ? "" : " when " + describeConditions(policy));
    const bool coversAll = policy.allowFunctions.empty() || hasStar(policy.allowFunctions);
    const bool isForEveryCall = coversAll && policy.denyFunctions.empty() && policy.callerTags.empty()
                                && policy.targetTags.empty() && policy.constraints.empty();
    const bool onlyLooksBack = isForEveryCall && policy.when.empty() && policy.looksBack();
    constexpr std::array verbs{"Allows it ", "Denies it ", "Asks "};
    const std::string verb = verbs.at(std::size_t(policy.action));
    std::string effect = onlyLooksBack ? verb + describeLookbacks(policy) + '.'
                         : isForEveryCall && isAboutEffects(policy)
                             ? verb + "when " + describeConditions(policy) + '.'
                         : hasStar(policy.denyFunctions) ? "Denies every function" + route + '.'
                         : policy.action == Action::Deny ? describeDenying(policy, coversAll, route)
                                                         : describeAllowing(policy, coversAll, route);
    if (policy.after && !onlyLooksBack)
        effect += " It holds only if " + policy.after->describe() + '.';
    if (policy.unlessAfter && !onlyLooksBack)
        effect += " It does not hold if " + policy.unlessAfter->describe() + '.';
    if (!policy.expiresAt)
        return effect;
    return effect + (policy.hasExpired(now()) ? " It expired on " : " It expires on ")
           + formatClockTime(*policy.expiresAt, Zone::Local) + '.';
}

std::string describeConditions(const Policy &policy)
{
    Strings texts;
    std::ranges::transform(policy.when, std::back_inserter(texts), &Condition::describe);
    return joined(texts, " and ");
}

std::string describeEffect(const Allowlist &allowlist)
{
    Strings callers = allowlist.agents;
    if (!allowlist.callerTags.empty())
        callers.push_back(describeSide(allowlist.callerTags, "caller"));
    const std::string tools =
        allowlist.tools.empty() ? "no tools" : "only " + inWords(allowlist.tools, "and");
    return "Allows " + tools
           + (callers.empty() ? ", and is not assigned." : " for " + inWords(callers, "and") + '.');
}

std::string describeImpossibleConstraint(const Policy &policy)
{
    for (const Constraint &constraint : policy.constraints) {
        if (isOrdering(constraint.comparison) && !constraint.value.number())
            return "The constraint " + constraint.describe()
                   + " never holds, since only numbers can be ordered, so every call that the policy covers "
                     "is denied.";
    }
    return {};
}

std::string describeFunctions(const Policy &policy)
{
    std::string covered = policy.allowFunctions.empty() ? "all" : joined(policy.allowFunctions, ", ");
    if (policy.denyFunctions.empty() || (policy.action == Action::Deny && policy.allowFunctions.empty()))
        return covered;
    return covered + (policy.action == Action::Deny ? ", " : "; never ") + joined(policy.denyFunctions, ", ");
}

std::string describeConstraints(const Policy &policy)
{
    return joined(constraintTexts(policy), ", ");
}

std::pair<std::string, std::string> describeScope(const Policy &policy)
{
    Strings parts;
    const bool namesFunctions = describeFunctions(policy) != "all";
    if (namesFunctions) {
        const std::string functions = describeFunctions(policy);
        const std::size_t never = functions.find("; ");
        parts.push_back(policy.allowFunctions.empty() ? "Every call" : functions.substr(0, never));
        if (never != std::string::npos)
            parts.push_back(functions.substr(never + 2));
    }
    for (const char *lead = namesFunctions ? "when " : "When "; const Condition &condition : policy.when)
        parts.push_back(std::exchange(lead, "and ") + describeBriefly(condition));
    if (parts.empty())
        parts.push_back(policy.targetTags.empty() ? "Every call"
                                                  : "Every call to " + inWords(policy.targetTags, "or"));
    Policy rest = policy;
    rest.when.clear();
    std::string second = joined(std::span(parts).subspan(1), " ");
    const std::string more = describeRequirements(rest);
    return {parts.front(), second + (second.empty() || more.empty() ? "" : "; ") + more};
}

std::string describeRequirements(const Policy &policy)
{
    const std::string expiry = !policy.expiresAt ? ""
                               : policy.hasExpired(now())
                                   ? "expired"
                                   : "until " + formatClockTime(*policy.expiresAt, Zone::Local);
    Strings parts{describeConditions(policy), describeLookbacks(policy), describeConstraints(policy), expiry};
    std::erase(parts, "");
    return joined(parts, "; ");
}

std::string describeJudgement(Judgement judgement, const Policy &policy, const Decision &decision)
{
    switch (judgement) {
    case Judgement::NotReached:
        return "the call was already decided";
    case Judgement::Disabled:
        return "it is switched off";
    case Judgement::Expired:
        return "it has expired";
    case Judgement::OtherConditions:
        return policy.when.empty() ? "it does not look at this part"
                                   : "it holds only when " + describeConditions(policy);
    case Judgement::OtherEarlierCalls:
        return (policy.after ? "it holds only " : "it holds ") + describeLookbacks(policy);
    case Judgement::InDoubt:
        return policy.looksBack() ? "it cannot be told whether it holds: " + describeRequirements(policy)
                                  : "it cannot be told whether " + describeConditions(policy);
    case Judgement::OtherCaller:
        return "it is for " + describeSide(policy.callerTags, "caller");
    case Judgement::OtherTarget:
        return "it is for " + describeSide(policy.targetTags, "target");
    case Judgement::OtherFunction:
        return "it covers only " + inWords(policy.allowFunctions, "and");
    case Judgement::FunctionDenied:
    case Judgement::ConstraintFailed:
    case Judgement::ActionApplies:
        break;
    }
    return decision.reason;
}

} // namespace tw
