#pragma once

#include "core/store/postgres/postgres.h"
#include "core/store/search/trail.h"

namespace tw {

/// A hub's trail in PostgreSQL. A row keeps only its latest record, which is all that a follower needs.
class PostgresTrail final : public Trail {
public:
    explicit PostgresTrail(Postgres &postgres)
        : m_postgres(postgres)
    {
    }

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
    /// `rest` follows the query's condition, and has the `values`.
    Result<> select(const std::string &columns, const Query &query, const std::string &rest,
                    const SqlValues &values, const std::function<void(const SqlRow &)> &visit);
    Result<Changes> selectIds(const Query &query, const std::string &rest, const SqlValues &values);
    Result<> load(std::span<const EntryId> ids, const std::string &columns, const EntryVisitor &visit);
    Result<Strings> commonest(const std::string &value, const std::string &join = {});

    Postgres &m_postgres;
};

} // namespace tw
