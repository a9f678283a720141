#pragma once

#include "core/insight/draft/draft.h"

namespace tw {

/// The newest of some asks that are alike.
struct RepeatedAsk {
    Entry entry;
    std::int64_t times = 0;
    Draft rule; ///< Only for those that were allowed.
};

/// What the asks of the last days leave for a person to do. Each list has the newest first.
struct PastAsks {
    std::vector<RepeatedAsk> missed; ///< Nobody answered, then or when the call came again.
    std::vector<RepeatedAsk> oftenAllowed; ///< A person said yes three times, and the rules still ask.
};

/// It was denied only because nobody answered.
bool wasMissed(const Entry &call);

/// Of the newest 1,000 asks in 30 days. Closing one leaves out those like it that came before.
Result<PastAsks> readPastAsks(Store &store);

} // namespace tw
