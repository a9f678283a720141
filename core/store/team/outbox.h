#pragma once

#include "core/audit/entrycodec.h"
#include "core/policy/rules.h"
#include "core/store/team/fleet.h"

namespace tw {

/// One link of a machine's chain, as it goes to the hub.
struct ShippedRecord {
    RecordNumber number = 0;
    std::optional<Digest> digest; ///< Unset if its entry is gone or cannot be read.
    std::optional<Digest> hash; ///< Unset if it was pruned, which leaves only the digest.

    // A row goes with its latest record, unless all of it is withheld.
    std::optional<Cells> row;
    Digest origin{}; ///< The digest of its first record, which tells it from any other row.
    /// With nothing withheld, the rest of what the digest covers, so that the hub can work that out itself.
    std::optional<Record> whole;
};
TW_JSON_FIELDS(Record, number, entry, previous, replaced);
TW_JSON_FIELDS(ShippedRecord, number, digest, hash, row, origin, whole);

/// The row as it may leave the machine; nothing if none of it may.
std::optional<Entry> sharedPartOf(Entry row, Sharing sharing);

/// The store's chain, as far as the hub lacks it.
class Outbox : public StoreView {
public:
    static constexpr std::int64_t mostRecords = 1000;

    using StoreView::StoreView;

    struct Batch {
        std::optional<Digest> hashBefore; ///< Of the record that it follows; unset if that is pruned or gone.
        Checkpoint end;
        std::vector<ShippedRecord> records;
    };
    /// It stops early after a few MiB.
    Result<Batch> after(RecordNumber sent, Sharing sharing, std::int64_t limit = mostRecords);
};

} // namespace tw
