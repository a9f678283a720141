#pragma once

#include "core/store/storeview.h"
#include "core/store/trail/ledger.h"

namespace tw {

struct Verification {
    struct Break {
        RecordNumber record = 0; ///< 0 when the fault is not in any one record.
        std::string description;
        std::optional<EntryId> row; ///< The record's own if that is still there, and else the last before it.
    };

    std::optional<Break> firstBreak;
    Checkpoint end; ///< Of the part that is sound.

    std::int64_t pruned = 0; ///< Records of which only the digest is left.
    std::int64_t prunedSinceCheckpoint = 0;

    /// How the rules differ from what a sound chain says they are.
    Strings unrecordedChanges;

    bool indexWasDamaged = false;

    bool isSound() const { return !firstBreak && unrecordedChanges.empty(); }
    /// For the user.
    std::string describe() const;
};

using VerifyProgress = std::function<void(RecordNumber done, RecordNumber total)>;

/// Recomputes the hash chain from the rows that search and export show. A broken chain is an answer,
/// not a failure. With `expected`, the chain must also pass through that checkpoint.
Result<Verification> verifyChain(Store &store, const std::optional<Checkpoint> &expected = std::nullopt,
                                 const VerifyProgress &progress = {});

/// Verifies the chain, compares today's rules with it, and checks the search index.
Result<Verification> verifyTrail(Store &store, const std::optional<Checkpoint> &expected = std::nullopt,
                                 const VerifyProgress &progress = {});

} // namespace tw
