#pragma once

#include "core/store/search/trail.h"
#include "core/store/trail/ledger.h"

namespace tw {

class SqlRow;

/// The trail in a store's own database. Results are the same whatever state the search index is in.
class AuditSearch final : public Trail, public StoreView {
public:
    using StoreView::StoreView;

    Result<Changes> find(const Query &query, const Range &range) override;
    Result<Changes> slowest(const Query &query, std::size_t limit) override;
    Result<> each(std::span<const EntryId> ids, const EntryVisitor &visit) override;
    Result<> eachWithoutOutput(std::span<const EntryId> ids, const EntryVisitor &visit) override;
    Result<Entry> entry(EntryId id) override;
    Result<std::int64_t> count(const Query &query) override;
    Result<std::set<std::string>> sessionsWith(const Query &query) override;
    Result<std::vector<EntryId>> matchesAmong(std::span<const EntryId> ids, const Query &query) override;
    Result<> tally(const Query &query, Tally &tally, const std::function<void()> &progress) override;
    Result<> scan(const Query &query, const std::function<void(Entry)> &visit) override;
    Result<> scanInOrder(const Query &query, const std::function<void(Entry, bool matches)> &visit) override;
    Result<std::optional<Timestamp>> startOfNewest(std::int64_t rows) override;
    Result<RecordNumber> lastRecord() override;
    Result<Digest> hashAt(RecordNumber record) override;
    Result<Changes> changesAfter(RecordNumber last, const Query &query, std::int64_t maxRecords) override;
    Result<RecordNumber> eachChange(RecordNumber last, const Query &query, std::int64_t maxRecords,
                                    const std::function<bool(RecordNumber, const Entry &)> &visit) override;
    Result<Strings> recentValues(QueryField field) override;
    Result<Strings> recentTools() override;
    Result<Strings> recentTags() override;

private:
    /// Selects `columns` of the matches, in no order and perhaps in several statements.
    Result<> select(const Query &query, const std::string &columns,
                    const std::function<void(const SqlRow &)> &visit);
    Result<Strings> texts(const std::string &sql);
};

} // namespace tw
