#pragma once

#include "core/base/ids.h"
#include "core/platform/clock.h"
#include "core/platform/presence.h"
#include "core/store/storeview.h"

namespace tw {

/// Keeps track of unfinished calls, so that one whose outcome will never come ends as no_result.
class OpenCalls : public StoreView {
public:
    /// How long a call without an owner shows as running. A later outcome is still taken.
    static constexpr std::chrono::minutes timeout{15};

    using StoreView::StoreView;

    /// The owner is the process that will record the outcome. There is none when the outcome arrives as
    /// a request or an event of its own.
    Result<> add(EntryId id, std::optional<Presence::Owner> owner);
    Result<> remove(EntryId id);

    /// Ends the calls whose owner has died, and a batch of those that are overdue at `time`.
    Result<> closeAbandoned(Timestamp time = now());

private:
    Result<std::vector<EntryId>> abandoned(Timestamp time);
};

} // namespace tw
