#pragma once

#include "core/audit/entry.h"
#include "core/policy/decider.h"
#include "core/store/store.h"

namespace tw {

/// A call, and the decision that it must get.
struct PolicyTest {
    /// A call that was let through before it.
    struct Earlier {
        Call call;
        Status status = Status::Ok;
        Milliseconds ago{0};
        std::int64_t times = 1;
    };

    std::string name;
    Call call;
    Action expected = Action::Allow;
    /// The policy that must decide, if the test says; the inner nothing is "no policy".
    std::optional<std::optional<std::string>> policy;
    std::vector<Earlier> before;

    Decision decideWith(const Decider &decider) const;
    bool passes(const Decision &decision) const;
    /// `expected deny by "Refunds", got allow: no policy matches`
    std::string describeFailure(const Decision &decision) const;
};

/// Takes JSON Lines, an array, or an object with "tests", as JSON or YAML. Errors name the file.
Result<std::vector<PolicyTest>> readPolicyTests(const std::string &path);

struct SavedTests {
    std::int64_t count = 0;
    std::int64_t failing = 0; ///< Under today's rules.
    std::int64_t leftOut = 0; ///< They were decided by a value that was redacted or cut.

    std::string describe(const std::string &path) const;
};

/// Writes a test for each of the calls. It expects the recorded decision, or without one, today's.
Result<SavedTests> saveAsPolicyTests(Store &store, std::span<const EntryId> calls, const std::string &path);

} // namespace tw
