#include "core/insight/hindsight.h"

#include "core/insight/recordedcall.h"
#include "core/store/rulehistory.h"
#include "core/store/rulestore.h"

namespace tw {

Result<Hindsight> Hindsight::of(Store &store, EntryId id)
{
    Hindsight hindsight;
    TW_ASSIGN(hindsight.entry, loadCall(store, id));
    const Entry &entry = hindsight.entry;

    const Call call = callOf(entry);
    const auto explain = [&](Rules rules) {
        const Decider decider = deciderForHistory(std::move(rules));
        hindsight.isUncertain |= hasHiddenValues(entry) && restsOnHiddenValue(decider, call);
        return Explanation::of(decider, call);
    };
    TW_ASSIGN(Rules rules, RuleStore(store).load());
    hindsight.today = explain(std::move(rules));
    if (!entry.decision)
        return hindsight;

    TW_ASSIGN(const RuleHistory history, RuleHistory::load(store));
    TW_ASSIGN(rules, history.rulesAt(history.versionBefore(id)));
    for (StoredPolicy &stored : rules.policies) {
        if (stored.rule.expiresAt > entry.time)
            stored.rule.expiresAt.reset();
    }
    // An account that does not lead to what happened would only mislead.
    Explanation then = explain(std::move(rules));
    if (then.decision.action == entry.decision && then.decision.policy == entry.policy)
        hindsight.then = std::move(then);
    return hindsight;
}

std::string Hindsight::describeRecord() const
{
    if (!entry.decision)
        return "No decision is on record: Toolwarden was not asked about this call.";
    return describeVerdict({*entry.decision, entry.policy, entry.allowlist, entry.reason.value_or("")})
           + (entry.enforced == false && entry.decision != Action::Allow ? " In observe mode it still ran."
                                                                         : "");
}

} // namespace tw
