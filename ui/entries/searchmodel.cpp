#include "ui/entries/searchmodel.h"

namespace tw::ui {
namespace {

constexpr std::int64_t pageSize = 100;

struct ResultPage {
    std::vector<EntryRow> rows;
    RecordNumber lastRecord = 0;
};

Result<ResultPage> readPage(Backend &backend, const Query &query, const std::optional<Position> &after)
{
    TW_ASSIGN(const Changes found, backend.trail().find(query, {pageSize, after}));
    TW_ASSIGN(std::vector<EntryRow> rows, loadEntryRows(backend, found.matching));
    return ResultPage{std::move(rows), found.upTo};
}

} // namespace

void SearchModel::setQuery(const Query &query)
{
    m_last.reset();
    m_hasMore = false;
    m_newCount = 0;
    restart(query);
    Q_EMIT newCountChanged();
    Q_EMIT searchStarted();
    fetchPage();
}

void SearchModel::fetchMore(const QModelIndex &parent)
{
    if (canFetchMore(parent))
        fetchPage();
}

void SearchModel::fetchPage()
{
    m_hasMore = false;
    jobs().run(
        [sought = query(), after = m_last](Backend &backend) { return readPage(backend, sought, after); },
        [this](Result<ResultPage> page) {
            if (!page)
                return setState(State::Failed, page.error());
            const bool isFirst = !m_last;
            std::vector<EntryId> ids;
            for (const EntryRow &row : page->rows) {
                ids.push_back(row.entry.id);
                m_last = {row.entry.time, row.entry.id};
            }
            m_hasMore = std::ssize(ids) == pageSize;
            remember(std::move(page->rows));
            append(ids);
            if (isFirst) {
                setState(State::Ready);
                followFrom(page->lastRecord);
            }
        });
}

void SearchModel::absorb(const Changes &changes, RecordNumber after)
{
    // With nothing on screen there is no place to keep.
    if (rowCount() == 0 && !changes.matching.empty())
        return setQuery(Query(query()));
    m_newCount += std::ranges::count_if(changes.matching, [&](EntryId id) {
        return number(id) > after || (!query().clauses.empty() && rowOf(id) < 0);
    });
    Q_EMIT newCountChanged();
}

} // namespace tw::ui
