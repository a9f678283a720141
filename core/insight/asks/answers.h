#pragma once

#include "core/insight/draft/draft.h"
#include "core/store/state/grantstore.h"

namespace tw {

struct WaitingCall {
    Entry entry;
    Timestamp deadline;
    OptionalText prompt; ///< The last of its session before it.
    OptionalText project;
    Draft rule; ///< For a yes for always.
    Draft likeCalls; ///< What a grant would allow.

    std::int64_t secondsLeft() const
    {
        return std::max<std::int64_t>(0, std::chrono::ceil<std::chrono::seconds>(deadline - now()).count());
    }
};

struct Answer {
    bool allows = false;
    std::string note; ///< For the agent.
    /// For a yes that also holds for like calls.
    std::optional<GrantScope> scope;
    std::optional<Timestamp> until; ///< Required for the scope Agent.
};

std::string describeLikeCalls(const Draft &likeCalls);

/// The oldest first.
Result<std::vector<WaitingCall>> waitingCalls(Store &store);

/// Answers all of the calls, or none if one is no longer waiting, and returns the grants that this gave.
/// A yes is also one for each waiting call that is just the same, or that such a grant is for.
Result<std::vector<Grant>> answerCalls(Store &store, const Actor &actor, std::span<const EntryId> ids,
                                       const Answer &answer);

/// Lets the same call through once, if it comes again within an hour.
Result<Grant> allowRetry(Store &store, const Actor &actor, EntryId missed);

} // namespace tw
