#pragma once

#include "core/store/storeview.h"
#include "core/store/trail/ledger.h"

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
    std::int64_t unsent = 0;
    bool hadIndex = false; ///< The search index was removed, and is worth building again.

    std::string describe() const;
};

enum class PruneStage { Waiting, Verifying, Removing };
/// It waits for another prune or a batch of indexing. A total of 0 is unknown.
using PruneProgress = std::function<void(PruneStage, std::int64_t done, std::int64_t total)>;

/// Removes old calls for good, in short batches. Admin changes, running calls and what a team's hub lacks
/// stay. Each removed record leaves its digest, so the chain and earlier checkpoints still verify. It works
/// on a full disk.
Result<PruneReport> pruneTrail(Store &store, const Retention &retention, const Actor &actor,
                               const PruneProgress &progress = {});

} // namespace tw
