#pragma once

#include "core/policy/allowlist.h"
#include "core/policy/engine.h"

// Policies in plain words, the same in the window and on the command line.

namespace tw {

/// "a, b and c"
std::string inWords(const Strings &items, const std::string &conjunction);

/// What the policy will do, including the two results that surprise people.
std::string describeEffect(const Policy &policy);
std::string describeEffect(const Allowlist &allowlist);

/// A warning about a constraint that orders by something other than a number; otherwise empty.
std::string describeImpossibleConstraint(const Policy &policy);

/// "transfer, balance_check; never delete_account"
std::string describeFunctions(const Policy &policy);
/// "amount < 10000, region == "EU""
std::string describeConstraints(const Policy &policy);

/// `a command fits "git push *" and env is "prod"`
std::string describeConditions(const Policy &policy);

/// The calls that it is about, for a table with two lines: "When a call deletes files", "and the path is …".
std::pair<std::string, std::string> describeScope(const Policy &policy);

/// Its conditions, constraints and expiry, for a table.
std::string describeRequirements(const Policy &policy);

/// A policy's part in deciding one call.
std::string describeJudgement(Judgement judgement, const Policy &policy, const Decision &decision);

} // namespace tw
