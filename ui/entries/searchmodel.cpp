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
    m_slowestFirst ? fetchSlowest() : fetchPage();
}

void SearchModel::setSlowestFirst(bool slowestFirst)
{
    if (std::exchange(m_slowestFirst, slowestFirst) != slowestFirst)
        setQuery(Query(query()));
}

void SearchModel::fetchSlowest()
{
    using Found = std::pair<Changes, std::vector<EntryRow>>;
    const auto job = [sought = query()](Backend &backend) -> Result<Found> {
        TW_ASSIGN(const Changes found, backend.trail().slowest(sought, mostSlowest));
        TW_ASSIGN(auto first,
                  loadEntryRows(backend, std::span(found.matching)
                                             .first(std::min<std::size_t>(found.matching.size(), pageSize))));
        return Found(found, std::move(first));
    };
    jobs().run(job, [this](Result<Found> found) {
        if (!found)
            return setState(State::Failed, found.error());
        remember(std::move(found->second));
        append(found->first.matching);
        setState(State::Ready);
        followFrom(found->first.upTo);
    });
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
