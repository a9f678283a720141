#include "core/insight/explain/callexplanation.h"

#include "core/insight/calldisks.h"
#include "core/insight/recalledrow.h"
#include "core/insight/recordedcall.h"
#include "core/store/rules/rulehistory.h"
#include "core/store/rules/rulestore.h"

namespace tw {

Result<CallExplanation> CallExplanation::of(Store &store, EntryId id)
{
    CallExplanation explanation;
    TW_ASSIGN(explanation.entry, loadCall(*trailOf(store), id));
    const Entry &entry = explanation.entry;

    const Call call = callOf(entry);
    TW_ASSIGN(const CallDisks disks, CallDisks::of(store));
    const std::unique_ptr<const FileSystem> disk = disks.diskOf(entry);
    const auto explain = [&](Rules rules) -> Result<Explanation> {
        const Decider decider = deciderForHistory(std::move(rules), disks.homeOf(entry));
        explanation.isUncertain |= hasHiddenValues(entry) && restsOnHiddenValue(decider, call, *disk);
        TW_ASSIGN(RecalledRow recalled, RecalledRow::of(store, decider, entry, *disk));
        return Explanation::of(decider, call, recalled.facts());
    };
    TW_ASSIGN(Rules rules, RuleStore(store).load());
    const std::shared_ptr<const Baseline> baseline = rules.baseline;
    TW_ASSIGN(explanation.today, explain(std::move(rules)));
    if (!entry.decision || entry.machine)
        return explanation;

    TW_ASSIGN(const RuleHistory history, RuleHistory::load(store));
    TW_ASSIGN(rules, history.rulesAt(history.versionBefore(id)));
    rules.baseline = baseline && baseline->entry < id ? baseline : nullptr;
    for (StoredPolicy &stored : rules.policies) {
        if (stored.rule.expiresAt > entry.time)
            stored.rule.expiresAt.reset();
    }
    // An account that does not lead to what happened would only mislead.
    TW_ASSIGN(Explanation then, explain(std::move(rules)));
    if (then.decision.action == entry.decision && then.decision.policy == entry.policy)
        explanation.then = std::move(then);
    return explanation;
}

std::string CallExplanation::describeRecord() const
{
    if (!entry.decision)
        return "No decision is on record: Toolwarden was not asked about this call.";
    return describeVerdict({*entry.decision, entry.policy, entry.allowlist, entry.reason.value_or("")})
           + (entry.enforced == false && entry.decision != Action::Allow ? " In observe mode it still ran."
                                                                         : "");
}

} // namespace tw
