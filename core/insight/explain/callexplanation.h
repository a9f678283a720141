#pragma once

#include "core/audit/entry.h"
#include "core/insight/explain/explanation.h"
#include "core/store/store.h"

namespace tw {

/// Why a recorded call was decided as it was, and how it would be today.
struct CallExplanation {
    Entry entry;
    /// Under the rules as they stood. Nothing for a call that was not decided by this store's rules.
    std::optional<Explanation> then;
    Explanation today;
    bool isUncertain = false; ///< A policy looks at something that was redacted or cut.

    static Result<CallExplanation> of(Store &store, EntryId id);

    /// What the row says of its decision, or that it has none.
    std::string describeRecord() const;
};

} // namespace tw
