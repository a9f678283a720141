#pragma once

#include "core/audit/entry.h"
#include "core/platform/clock.h"
#include "core/platform/presence.h"
#include "core/store/storeview.h"

#include <map>

namespace tw {

struct WaitingCall {
    Entry entry;
    Timestamp deadline;

    std::int64_t secondsLeft() const
    {
        return std::max<std::int64_t>(0, std::chrono::ceil<std::chrono::seconds>(deadline - now()).count());
    }
    bool operator==(const WaitingCall &) const = default;
};

struct Approval {
    bool allows = false;
    std::string by;
    std::string note; ///< For the agent.
};

/// Questions to a person. The process that holds a call puts its question here, and takes the answer.
class ApprovalStore : public StoreView {
public:
    using StoreView::StoreView;

    Result<> ask(EntryId entry, Presence::Owner owner, Timestamp deadline);
    Result<std::optional<Approval>> answerTo(EntryId entry, Presence::Owner owner);
    Result<bool> isWaiting(EntryId entry);
    Result<> withdraw(EntryId entry, Presence::Owner owner);

    /// The oldest first.
    Result<std::vector<EntryId>> waitingIds();
    Result<std::vector<WaitingCall>> waiting();
    /// A yes is also one for each waiting call that is just the same.
    /// Fails with Conflict, and does nothing, once the call is no longer waiting.
    Result<> answer(EntryId entry, const Approval &approval);

private:
    Result<std::map<EntryId, Timestamp>> deadlines();
};

} // namespace tw
