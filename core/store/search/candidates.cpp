#include "core/store/search/candidates.h"

#include "core/store/search/indexterms.h"

namespace tw {
namespace {

constexpr std::int64_t fewCandidates = 2000;

} // namespace

Result<Candidates> Candidates::find(Store &store, const Query &query)
{
    Candidates candidates(store);
    const auto expression = matchExpression(query);
    if (!expression)
        return candidates;
    // The index is opened before the store's snapshot begins, so its watermark cannot be ahead of that.
    Result<SearchIndex> index = SearchIndex::open(store);
    if (!index)
        return candidates;
    candidates.m_watermark = index->watermark();
    candidates.m_index = std::move(*index);
    candidates.m_expression = *expression;

    TW_ASSIGN(const Checkpoint end, Ledger(store).end());
    candidates.m_unindexedCount = end.number - candidates.m_watermark;
    TW_TRY(databaseOf(store).forEach(
        "SELECT entry FROM records WHERE number > ? AND entry BETWEEN 1 AND ?",
        {candidates.m_watermark, candidates.m_watermark},
        [&](const SqlRow &row) { candidates.m_first.push_back(EntryId(row.integer(0))); }));
    candidates.fetch(fewCandidates);
    return candidates;
}

void Candidates::fetch(std::int64_t limit)
{
    std::int64_t count = 0;
    const Result<> matched = m_index->match(m_expression, m_lastProposed, limit, [&](EntryId id) {
        ++count;
        m_lastProposed = id;
        if (number(id) > m_watermark)
            return;
        if (m_proposed.empty())
            m_first.push_back(id);
        else
            m_proposed[number(id)] = true;
    });
    m_hasMore = count == limit;
    if (!matched)
        dropIndex(matched.error());
}

void Candidates::dropIndex(const Error &cause)
{
    m_index.reset();
    m_watermark = 0;
    if (cause.code != ErrorCode::Damaged)
        return;
    // Filling the index may never touch the damaged page, so it is removed here to be built anew.
    if (const Result<FileLock> lock = FileLock::tryAcquire(SearchIndex::lockFile(m_folder)))
        std::ignore = SearchIndex::remove(m_folder, *lock);
}

std::optional<std::vector<EntryId>> Candidates::few() const
{
    if (!m_index || m_hasMore || m_unindexedCount > 10 * fewCandidates)
        return std::nullopt;
    std::vector<EntryId> ids = m_first;
    for (RecordNumber i = 1; i <= m_unindexedCount; ++i)
        ids.push_back(EntryId(m_watermark + i));
    return ids;
}

void Candidates::complete()
{
    if (!m_index || !m_proposed.empty())
        return;
    m_proposed.resize(m_watermark + 1);
    for (const EntryId id : m_first)
        m_proposed[number(id)] = true;
    if (m_hasMore)
        fetch(std::numeric_limits<std::int64_t>::max());
}

Result<std::vector<TimeSpan>> Candidates::timeSpans(Database &store)
{
    const std::vector everything{TimeSpan()};
    if (!m_index || m_unindexedCount > 10 * fewCandidates)
        return everything;
    struct Block {
        SqlValues ids;
        TimeSpan span;
    };
    std::vector<Block> blocks;
    const Result<> read =
        m_index->eachBlock([&](RecordNumber first, RecordNumber last, const TimeSpan &span) {
            last = std::min(last, m_watermark);
            const auto end = m_proposed.begin() + last + 1;
            if (first <= last && std::find(m_proposed.begin() + first, end, true) != end)
                blocks.push_back({{first, last}, span});
        });
    if (!read) {
        dropIndex(read.error());
        return everything;
    }

    // Where an import of old history begins or ends, a block spans years. The widest are read row by row.
    constexpr std::size_t wideBlocks = 4;
    const auto widthOf = [](const Block &block) { return block.span.last - block.span.first; };
    std::ranges::sort(blocks, std::greater(), widthOf);
    std::vector<TimeSpan> spans;
    for (std::size_t i = 0; i < blocks.size(); ++i) {
        if (i >= wideBlocks || widthOf(blocks[i]) < std::chrono::days(7)) {
            spans.push_back(blocks[i].span);
            continue;
        }
        TW_TRY(store.forEach(
            "SELECT id, time FROM entries WHERE id BETWEEN ? AND ?", blocks[i].ids, [&](const SqlRow &row) {
                if (const Timestamp time = fromMilliseconds(row.integer(1)); m_proposed[row.integer(0)])
                    spans.push_back({time, time});
            }));
    }
    TW_TRY(store.forEach(
        "SELECT min(+time), max(+time) FROM entries NOT INDEXED WHERE id > ? HAVING count(*) > 0",
        {m_watermark}, [&](const SqlRow &row) {
            spans.push_back({fromMilliseconds(row.integer(0)), fromMilliseconds(row.integer(1))});
        }));

    // A statement for each of many short stretches would cost more than walking the gaps.
    constexpr std::chrono::hours shortGap(6);
    std::ranges::sort(spans, {}, &TimeSpan::first);
    std::vector<TimeSpan> merged;
    for (const TimeSpan &span : spans) {
        if (!merged.empty() && span.first <= merged.back().last + shortGap)
            merged.back().last = std::max(merged.back().last, span.last);
        else
            merged.push_back(span);
    }
    return merged;
}

std::vector<EntryId> Candidates::list() const
{
    std::vector<EntryId> ids;
    for (RecordNumber id = 1; id <= m_watermark; ++id) {
        if (m_proposed[id])
            ids.push_back(EntryId(id));
    }
    return ids;
}

} // namespace tw
