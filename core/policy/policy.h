#pragma once

#include "core/base/timestamp.h"
#include "core/policy/call.h"
#include "core/policy/conditions/condition.h"
#include "core/policy/conditions/constraint.h"
#include "core/policy/memory/lookback.h"

namespace tw {

/// A policy as its author wrote it. Tags and functions keep their case and spacing.
struct Policy {
    using Id = PolicyId;
    static constexpr const char *noun = "policy";

    std::string name;
    std::string description;
    Strings callerTags;
    Strings targetTags;
    Strings allowFunctions;
    Strings denyFunctions;
    std::vector<Constraint> constraints;
    Action action = Action::Allow;
    std::int64_t priority = 0;
    bool enabled = true;
    std::vector<Condition> when;
    std::optional<Timestamp> expiresAt;
    std::optional<Lookback> after;
    std::optional<Lookback> unlessAfter;

    bool looksBack() const { return after || unlessAfter; }
    bool looksBackAtSession() const
    {
        return (after && after->per == Per::Session) || (unlessAfter && unlessAfter->per == Per::Session);
    }
    bool hasExpired(Timestamp now) const { return expiresAt && *expiresAt <= now; }
    bool canDeny() const
    {
        return enabled && (action != Action::Allow || !denyFunctions.empty() || !constraints.empty());
    }

    bool operator==(const Policy &) const = default;
};

/// It has a condition on @effect or @host, and so judges effects and not commands or files.
bool isAboutEffects(const Policy &policy);

/// A rule with what the store knows about it.
template<class Rule>
struct Stored {
    typename Rule::Id id{}; ///< Grows with age, which breaks ties in priority.
    Rule rule;
    Timestamp createdAt;
    Timestamp updatedAt;
    EntryId version{}; ///< The admin entry of the last change.
};

using StoredPolicy = Stored<Policy>;

/// Highest priority first, the older first among equals.
void sortForEvaluation(std::vector<StoredPolicy> &policies);

enum class Checks { All, ExceptExpressions };

/// Everything that is wrong with a policy, each error with its field.
std::vector<Error> problemsOf(const Policy &policy, Checks checks = Checks::All);

/// The first of a rule's problems.
template<class Rule>
Result<> validate(const Rule &rule)
{
    const std::vector<Error> problems = problemsOf(rule);
    return problems.empty() ? Result<>() : fail(problems.front());
}

/// An age from now, such as "8h", or a local time.
Result<Timestamp> parseExpiry(std::string_view text, Timestamp now);

/// Checks the name of a policy, an allowlist or an agent.
Result<> checkName(std::string_view name);

/// A blank entry matches nothing, while dropping it could leave an empty list, which matches everything.
void addIfAnyBlank(std::vector<Error> &problems, std::string_view field, const Strings &entries);

/// AgentField's policy object. Unknown fields are errors.
Result<Policy> policyFromJson(const json::Value &object);
/// The same without compiling regular expressions, which were checked when the policy was saved.
Result<Policy> policyFromStoredJson(const json::Value &object);
json::Object toJson(const Policy &policy);
/// With its id and times, as a server lists it.
json::Object toJson(const StoredPolicy &stored);

} // namespace tw
