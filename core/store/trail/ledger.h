#pragma once

#include "core/audit/actor.h"
#include "core/audit/cells.h"
#include "core/audit/entry.h"
#include "core/store/storeview.h"

namespace tw {

class SqlValue;

/// The end of the chain. Kept elsewhere, it proves later that nothing up to there has changed.
struct Checkpoint {
    RecordNumber number = 0;
    Digest hash{};

    /// "number:hash"
    std::string toString() const;
    static Result<Checkpoint> parse(std::string_view text);

    bool operator==(const Checkpoint &) const = default;
};

/// An entry as the database holds it.
struct StoredEntry {
    EntryId id{};
    RecordNumber lastRecord = 0;
    Cells cells;
};

/// The only writer of entries. Each write appends a record to the hash chain; one that completes or
/// corrects an entry also keeps the values that it replaced, so no earlier state is lost.
///
/// Its writes belong inside a transaction.
class Ledger : public StoreView {
public:
    using StoreView::StoreView;

    /// `identity` is the key by which the same call is recognised when it arrives again.
    Result<EntryId> append(const Entry &entry, std::optional<std::int64_t> identity = std::nullopt);
    /// Returns whether anything differed.
    Result<bool> amend(const StoredEntry &current, const Entry &updated);

    /// Records what an admin did. `action` is such as "policy.update".
    Result<EntryId> appendAdmin(const Actor &actor, std::string action, std::string_view subject,
                                const json::Value &details, const OptionalText &session = {});

    Result<StoredEntry> load(EntryId id);
    /// Visits the entries in the order given, passing over any that are gone.
    Result<> each(std::span<const EntryId> ids, const std::function<Result<>(StoredEntry)> &visit);
    /// The same, but only a call that was denied has its result and error, which are most of a row.
    Result<> eachWithoutOutput(std::span<const EntryId> ids,
                               const std::function<Result<>(StoredEntry)> &visit);
    /// Visits all entries in order of arrival.
    Result<> each(const std::function<Result<>(StoredEntry)> &visit);

    struct History {
        std::vector<std::pair<RecordNumber, Digest>> digests; ///< Newest first.
        std::optional<RecordNumber> unreadable; ///< The record at which going back had to stop.
    };
    /// Works out the digest of each of the entry's records from what is stored now.
    Result<History> historyOf(StoredEntry entry);

    Result<Checkpoint> end();
    /// All zeros if there is no such record.
    Result<Digest> hashAt(RecordNumber record);

private:
    Result<> appendRecord(const Checkpoint &last, const Record &record, const CellViews &cells);
    Result<> select(std::string_view from, const std::vector<SqlValue> &values,
                    const std::function<Result<>(StoredEntry)> &visit, bool wantsOutput = true);
};

inline Entry toEntry(StoredEntry stored)
{
    return fromCells(stored.id, std::move(stored.cells));
}

} // namespace tw
