#pragma once

#include "core/audit/actor.h"
#include "core/audit/entry.h"
#include "core/policy/allowlist.h"
#include "core/store/storeview.h"
#include "core/store/trail/ledger.h"

namespace tw {

struct Refusal {
    std::string tool; ///< As an allowlist would name it to admit the call.
    std::int64_t count = 0;
    Timestamp lastTime;
};

/// The names that each allowlist has refused since it was last reset. A view beside the audit trail.
class RefusalLog : public StoreView {
public:
    using StoreView::StoreView;

    Result<> add(AllowlistId allowlist, const Entry &call);
    /// The most recent first.
    Result<std::vector<Refusal>> list(AllowlistId allowlist);
    /// Returns what it cleared, which restore() can put back.
    Result<std::vector<Refusal>> reset(const StoredAllowlist &allowlist, const Actor &actor);
    Result<> restore(const StoredAllowlist &allowlist, const std::vector<Refusal> &refusals,
                     const Actor &actor);

private:
    Result<> merge(AllowlistId allowlist, const Refusal &refusal);
};

} // namespace tw
