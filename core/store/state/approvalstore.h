#pragma once

#include "core/audit/entry.h"
#include "core/platform/clock.h"
#include "core/platform/presence.h"
#include "core/store/storeview.h"

#include <map>

namespace tw {

/// How the reason of an ask ends that was not put to Toolwarden's user.
constexpr std::string_view leftToAgentReason = "; the agent's own prompt asks";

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

    /// Of the calls that have no answer yet.
    Result<std::map<EntryId, Timestamp>> deadlines();
    /// The oldest first.
    Result<std::vector<EntryId>> waitingIds();
    /// Fails with Conflict, and does nothing, once the call is no longer waiting.
    Result<> answer(EntryId entry, const Approval &approval);

    /// Marks a past ask as dealt with.
    Result<> close(EntryId entry);
    /// In order of ids.
    Result<std::vector<EntryId>> closed();
};

} // namespace tw
