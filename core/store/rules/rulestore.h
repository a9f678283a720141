#pragma once

#include "core/audit/actor.h"
#include "core/rules/agentedit.h"
#include "core/rules/changeset.h"
#include "core/store/storeview.h"
#include "core/store/trail/ledger.h"

namespace tw {

/// Policies, allowlists, agents and settings. Every change commits together with its audit entry.
class RuleStore : public StoreView {
public:
    using StoreView::StoreView;

    Result<Rules> load();
    /// Cheap enough to ask before every call.
    Result<std::int64_t> revision();

    /// Applies all of the changes or none, and returns them with the ids of new rules filled in.
    /// Fails with Conflict if a rule is no longer as the change's `before` has it, or a name is taken.
    Result<ChangeSet> apply(const ChangeSet &changes, const Actor &actor);
    /// Plans and applies under one lock, so that no other writer can come between. It works on a full disk,
    /// where `plan` may be called again.
    Result<ChangeSet> edit(const Actor &actor, const std::function<Result<ChangeSet>(const Rules &)> &plan);

    /// Returns the agent as it now is; nothing if it was removed.
    Result<std::optional<Agent>> apply(const AgentEdit &edit, const Actor &actor);

    /// Makes the folder's enforcement file agree with the rules.
    Result<> mirrorEnforcement();

private:
    /// `work` says whether it changed anything.
    Result<> change(const std::function<Result<bool>(const Rules &, Ledger &)> &work);
};

} // namespace tw
