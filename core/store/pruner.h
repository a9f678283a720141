#pragma once

#include "core/store/ledger.h"
#include "core/store/store.h"

namespace tw {

/// Calls go, the oldest first, until both limits hold.
struct Retention {
    std::optional<Timestamp> before;
    std::optional<std::int64_t> maxBytes; ///< Of the database file.
    bool evenIfBroken = false; ///< Otherwise the chain is verified first, so that no evidence is removed.
};

/// Reads "500M", "2GB" or "1.5GiB". The units are powers of 1,024.
Result<std::int64_t> parseByteSize(std::string_view text);

struct PruneReport {
    std::int64_t calls = 0;
    std::int64_t bytesBefore = 0;
    std::int64_t bytesAfter = 0;
    bool hadIndex = false; ///< The search index was removed, and is worth building again.

    std::string describe() const;
};

/// Removes old calls for good, in short batches. Admin changes and running calls stay. Each removed
/// record leaves its digest, so the chain and earlier checkpoints still verify.
Result<PruneReport> pruneTrail(Store &store, const Retention &retention, const Actor &actor,
                               const std::function<void(std::int64_t calls)> &progress = {});

} // namespace tw
