#pragma once

#include "core/audit/tally.h"
#include "core/store/storeview.h"
#include "core/store/trail/ledger.h"

#include <set>

namespace tw {

class SqlRow;

enum class Order { NewestFirst, OldestFirst };

struct Range {
    static constexpr std::int64_t unlimited = -1;

    std::int64_t limit = unlimited;
    std::optional<Position> after; ///< The last row of the page before.
    Order order = Order::NewestFirst;
};

/// What happened to the trail after some record.
struct Changes {
    RecordNumber upTo = 0; ///< Where to go on from.
    std::vector<EntryId> matching; ///< New or changed entries that match now, in order of arrival.
    std::vector<EntryId> others; ///< New or changed entries that do not.
    bool pruned = false;
};

/// Reads the audit trail. Results are the same whatever state the search index is in.
class AuditSearch : public StoreView {
public:
    using StoreView::StoreView;

    using EntryVisitor = std::function<Result<>(Entry)>;

    /// The ids of the matches in a range, and the record up to which they are complete.
    Result<Changes> find(const Query &query, const Range &range);
    /// The same for the matches that took longest, in that order. Those with no duration come last.
    Result<Changes> slowest(const Query &query, std::size_t limit);
    /// Streams the entries that match at one moment, each as it stands when its turn comes.
    Result<> each(const Query &query, const Range &range, const EntryVisitor &visit);
    /// Visits the entries in the order given, passing over any that are gone.
    Result<> each(std::span<const EntryId> ids, const EntryVisitor &visit);
    Result<Entry> entry(EntryId id);

    Result<std::int64_t> count(const Query &query);
    Result<std::set<std::string>> sessionsWith(const Query &query);
    /// In order of ids.
    Result<std::vector<EntryId>> matchesAmong(std::span<const EntryId> ids, const Query &query);
    /// Adds every match to the tally, calling `progress` now and then.
    Result<> tally(const Query &query, Tally &tally, const std::function<void()> &progress = {});

    /// Passes every matching call quickly and in no order, with only its id, time, source, status, decision
    /// and the fields that it is decided by. `visit` must not use the store.
    Result<> scan(const Query &query, const std::function<void(Entry)> &visit);
    /// Like scan, with the fields that a call is counted by too, and in order of time. It also passes the
    /// calls that do not match and each clearing of a session, since they bear on those that do.
    Result<> scanInOrder(const Query &query, const std::function<void(Entry, bool matches)> &visit);

    /// The time from which on there are that many rows; nothing if there are fewer.
    Result<std::optional<Timestamp>> startOfNewest(std::int64_t rows);

    Result<RecordNumber> lastRecord();
    Result<Changes> changesAfter(RecordNumber last, const Query &query, std::int64_t maxRecords);

    /// Visits the matches whose latest record comes after `last`, in the order of those records, until
    /// `visit` returns false. Returns where to go on from.
    Result<RecordNumber> eachChange(RecordNumber last, const Query &query, std::int64_t maxRecords,
                                    const std::function<bool(RecordNumber, const Entry &)> &visit);

    /// Distinct values of a field among the most recent calls, the commonest first.
    Result<Strings> recentValues(QueryField field);
    /// Tools as an allowlist names them: "tool", or "server/tool".
    Result<Strings> recentTools();
    /// Tags seen on the most recent calls.
    Result<Strings> recentTags();

private:
    /// Selects `columns` of the matches, in no order and perhaps in several statements.
    Result<> select(const Query &query, const std::string &columns,
                    const std::function<void(const SqlRow &)> &visit);
    Result<Strings> texts(const std::string &sql);
};

} // namespace tw
