#pragma once

#include "ui/entries/entrymodel.h"

namespace tw::ui {

/// The matches of a search, newest first, fetched by key a page at a time as the view scrolls.
/// Calls that arrive later are counted but not inserted, so the reader's place holds.
class SearchModel : public EntryModel {
    Q_OBJECT

public:
    explicit SearchModel(Workspace &workspace)
        : EntryModel(workspace)
    {
    }

    void setQuery(const Query &query) override;
    /// Holds the slowest matches in place of the newest, up to `mostSlowest`.
    void setSlowestFirst(bool slowestFirst);
    bool isSlowestFirst() const { return m_slowestFirst; }
    static constexpr std::size_t mostSlowest = 10'000;
    std::int64_t newCount() const { return m_newCount; }

    bool canFetchMore(const QModelIndex &parent) const override { return !parent.isValid() && m_hasMore; }
    void fetchMore(const QModelIndex &parent) override;

Q_SIGNALS:
    void searchStarted();
    void newCountChanged();

protected:
    void absorb(const Changes &changes, RecordNumber after) override;

private:
    void fetchPage();
    void fetchSlowest();

    std::optional<Position> m_last;
    bool m_hasMore = false;
    bool m_slowestFirst = false;
    std::int64_t m_newCount = 0;
};

} // namespace tw::ui
