#pragma once

#include "core/audit/tally.h"
#include "core/base/sha256.h"
#include "core/store/storeview.h"

#include <memory>
#include <set>

namespace tw {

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

/// Reads an audit trail.
class Trail {
public:
    virtual ~Trail() = default;

    using EntryVisitor = std::function<Result<>(Entry)>;

    /// The ids of the matches in a range, and the record up to which they are complete.
    virtual Result<Changes> find(const Query &query, const Range &range) = 0;
    /// The same for the matches that took longest, in that order. Those with no duration come last.
    virtual Result<Changes> slowest(const Query &query, std::size_t limit) = 0;
    /// Streams the entries that match at one moment, each as it stands when its turn comes.
    Result<> eachMatch(const Query &query, const Range &range, const EntryVisitor &visit)
    {
        TW_ASSIGN(const Changes found, find(query, range));
        return each(found.matching, visit);
    }
    /// Visits the entries in the order given, passing over any that are gone.
    virtual Result<> each(std::span<const EntryId> ids, const EntryVisitor &visit) = 0;
    /// The same, but only a call that was denied has its result and error, which are most of a row.
    virtual Result<> eachWithoutOutput(std::span<const EntryId> ids, const EntryVisitor &visit) = 0;
    virtual Result<Entry> entry(EntryId id) = 0;

    virtual Result<std::int64_t> count(const Query &query) = 0;
    /// As sessionIdOf names them.
    virtual Result<std::set<std::string>> sessionsWith(const Query &query) = 0;
    /// In order of ids.
    virtual Result<std::vector<EntryId>> matchesAmong(std::span<const EntryId> ids, const Query &query) = 0;
    /// Adds every match to the tally, calling `progress` now and then.
    virtual Result<> tally(const Query &query, Tally &tally, const std::function<void()> &progress) = 0;

    /// Passes every matching call quickly and in no order, with only its id, time, source, status, decision
    /// and the fields that it is decided by. `visit` must not use the store.
    virtual Result<> scan(const Query &query, const std::function<void(Entry)> &visit) = 0;
    /// Like scan, with the fields that a call is counted by too, and in order of time. It also passes the
    /// calls that do not match and each clearing of a session, since they bear on those that do.
    virtual Result<> scanInOrder(const Query &query,
                                 const std::function<void(Entry, bool matches)> &visit) = 0;

    /// The time from which on there are that many rows; nothing if there are fewer.
    virtual Result<std::optional<Timestamp>> startOfNewest(std::int64_t rows) = 0;

    virtual Result<RecordNumber> lastRecord() = 0;
    /// Tells this trail up to that record from any other.
    virtual Result<Digest> hashAt(RecordNumber record) = 0;
    virtual Result<Changes> changesAfter(RecordNumber last, const Query &query, std::int64_t maxRecords) = 0;

    /// Visits the matches whose latest record comes after `last`, in the order of those records, until
    /// `visit` returns false. Returns where to go on from.
    virtual Result<RecordNumber>
    eachChange(RecordNumber last, const Query &query, std::int64_t maxRecords,
               const std::function<bool(RecordNumber, const Entry &)> &visit) = 0;

    /// Distinct values of a field among the most recent calls, the commonest first.
    virtual Result<Strings> recentValues(QueryField field) = 0;
    /// Tools as an allowlist names them: "tool", or "server/tool".
    virtual Result<Strings> recentTools() = 0;
    /// Tags seen on the most recent calls.
    virtual Result<Strings> recentTags() = 0;
};

/// The trail that people search: the store's own, or for a hub on PostgreSQL, the one there.
std::unique_ptr<Trail> trailOf(Store &store);
/// Always the one in the store, where the gate records.
std::unique_ptr<Trail> ownTrailOf(Store &store);

} // namespace tw
