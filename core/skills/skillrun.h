#pragma once

#include "core/audit/actor.h"
#include "core/skills/skillplan.h"
#include "core/store/trail/ledger.h"

namespace tw {

/// The person who is asked.
struct Consenter {
    Actor actor;
    /// Shows the plan's command of that index whole, and waits for a yes or a no.
    std::function<bool(std::int64_t index)> approves;
    Supervision supervision;
};

struct SkillResult {
    bool isComplete = false;
    std::string summary;
};

/// Carries the plan out, asking before each command. A command that is declined, denied by a policy, fails
/// or is stopped ends the run, which can be resumed. That is a result; only trouble of its own is a failure.
Result<SkillResult> runSkillPlan(Store &store, const SkillPlan &plan, const Consenter &consenter);

/// Records each skill whose files are not those that were consented to, which makes a finding.
void recordChangedSkills(Store &store, const Actor &actor);

/// Brings back the previous files of any update that a crash has cut off.
void recoverSkills(Store &store);

} // namespace tw
