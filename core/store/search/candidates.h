#pragma once

#include "core/audit/query.h"
#include "core/store/search/searchindex.h"

namespace tw {

/// The entries that can match a query: those that the index proposes, and those that it has not seen
/// in their present state. Any trouble with the index makes every entry a candidate.
///
/// Lives within one Database::read of the store.
class Candidates {
public:
    /// Asks the index for its first few proposals only, which is all there are for a rare term.
    static Result<Candidates> find(Store &store, const Query &query);

    /// Every candidate, if they are few enough to look each one up.
    std::optional<std::vector<EntryId>> few() const;

    /// Asks the index for the rest. Until then, none of the members below may be used.
    void complete();

    bool isEverything() const { return !m_index; }
    bool contains(EntryId id) const
    {
        return !m_index || number(id) > m_watermark || (number(id) > 0 && m_proposed[number(id)]);
    }
    /// The candidates up to the watermark, ascending. All entries above it are candidates too.
    std::vector<EntryId> list() const;
    /// Stretches of time, ascending and apart, outside of which there is no candidate.
    Result<std::vector<TimeSpan>> timeSpans(Database &store);
    RecordNumber watermark() const { return m_watermark; }

private:
    explicit Candidates(Store &store)
        : m_folder(store.folder())
    {
    }
    void fetch(std::int64_t limit);
    void dropIndex(const Error &cause);

    StoreFolder m_folder;
    std::optional<SearchIndex> m_index;
    std::string m_expression;
    RecordNumber m_watermark = 0;
    RecordNumber m_unindexedCount = 0;
    std::vector<EntryId> m_first; ///< The first proposals, and the entries changed since the watermark.
    std::vector<bool> m_proposed;
    EntryId m_lastProposed{};
    bool m_hasMore = false;
};

} // namespace tw
