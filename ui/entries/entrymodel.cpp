#include "ui/entries/entrymodel.h"

#include "core/audit/entryeffects.h"
#include "core/audit/entryformat.h"
#include "ui/entries/entrycells.h"
#include "ui/look/plaintext.h"

namespace tw::ui {
namespace {

constexpr std::int64_t recordsPerStep = 5000;
constexpr std::size_t rowsPerLoad = 200;

} // namespace

EntryRow EntryRow::of(Entry entry)
{
    std::string summary = summarize(entry);
    std::string terms = argumentTerms(valueOf(entry.input));
    Strings effects = entry.kind == Kind::Call ? valuesIn(effectsOf(entry), "effect") : Strings();
    visitFields(entry, []<class T>(std::string_view, T &field) {
        if constexpr (std::same_as<T, std::optional<JsonText>>)
            field.reset();
        else if constexpr (std::same_as<T, std::string>)
            field = shortened(field, 1000);
        else if constexpr (std::same_as<T, OptionalText>)
            field = field ? OptionalText(shortened(*field, 1000)) : std::nullopt;
    });
    // A copy gives back the memory of the strings that were cut.
    return {Entry(entry), std::move(summary), std::move(terms), Grant::placeOf(entry, GrantScope::Project),
            std::move(effects)};
}

EntryModel::EntryModel(Workspace &workspace)
    : m_workspace(workspace)
    , m_jobs(workspace.pool())
    , m_rowJobs(workspace.pool())
{
    m_loadTimer.setSingleShot(true);
    connect(&m_loadTimer, &QTimer::timeout, this, &EntryModel::loadWanted);
    connect(&workspace, &Workspace::trailAdvanced, this, &EntryModel::follow);
    connect(&workspace.preferences(), &Preferences::zoneChanged, this, [this] {
        Q_EMIT headerDataChanged(Qt::Horizontal, Time, Time);
        repaintAll();
    });
}

void EntryModel::restart(const Query &query)
{
    m_jobs.cancel();
    m_rowJobs.cancel();
    beginResetModel();
    m_query = query;
    m_marks = toQStrings(query.soughtTexts());
    m_ids.clear();
    m_rows.clear();
    m_wanted.clear();
    m_filled.reset();
    m_followed.reset();
    m_following = m_loading = false;
    m_state = State::Loading;
    endResetModel();
    Q_EMIT stateChanged();
}

void EntryModel::setState(State state, const Error &failure)
{
    m_state = state;
    m_failure = sentence(failure.message);
    Q_EMIT stateChanged();
}

void EntryModel::followFrom(RecordNumber record)
{
    m_followed = record;
    follow();
}

void EntryModel::follow()
{
    m_mayBeBehind = true;
    if (!m_followed || m_following)
        return;
    m_following = true;
    m_mayBeBehind = false;

    using Update = std::pair<Changes, std::vector<EntryRow>>;
    const auto read = [after = *m_followed, query = m_query](Backend &backend) -> Result<Update> {
        TW_ASSIGN(Changes changes, backend.trail().changesAfter(after, query, recordsPerStep));
        // The newest come with their text, so that they never show as blank rows.
        TW_ASSIGN(auto rows,
                  loadEntryRows(
                      backend,
                      std::span(changes.matching).last(std::min<std::size_t>(changes.matching.size(), 50))));
        return Update{std::move(changes), std::move(rows)};
    };
    m_rowJobs.run(read, [this](Result<Update> update) {
        m_following = false;
        if (!update)
            return;
        const Changes &changes = update->first;
        if (changes.pruned)
            return setQuery(Query(m_query));
        const RecordNumber after = *std::exchange(m_followed, changes.upTo);
        for (const auto *ids : {&changes.matching, &changes.others}) {
            for (const EntryId id : *ids) {
                if (number(id) > after)
                    continue;
                m_rows.remove(number(id));
                Q_EMIT entryChanged(id);
            }
        }
        remember(std::move(update->second));
        absorb(changes, after);
        if (m_mayBeBehind || changes.upTo - after == recordsPerStep)
            follow();
    });
}

Result<std::vector<EntryRow>> loadEntryRows(Backend &backend, std::span<const EntryId> ids)
{
    std::vector<EntryRow> rows;
    TW_TRY(backend.trail().each(ids, [&](Entry entry) {
        rows.push_back(EntryRow::of(std::move(entry)));
        return Result<>();
    }));
    return rows;
}

void EntryModel::loadWanted()
{
    if (m_loading || m_wanted.empty())
        return;
    m_loading = true;
    m_rowJobs.run(
        [ids = std::exchange(m_wanted, {})](Backend &backend) { return loadEntryRows(backend, ids); },
        [this](Result<std::vector<EntryRow>> rows) {
            m_loading = false;
            if (rows && !rows->empty())
                remember(std::move(*rows));
            else if (!m_wanted.empty())
                m_loadTimer.start();
        });
}

void EntryModel::remember(std::vector<EntryRow> rows)
{
    const std::bitset<ColumnCount> before = m_filled;
    for (EntryRow &row : rows) {
        for (int column = 0; column < ColumnCount; ++column)
            m_filled[column] =
                m_filled[column]
                || !cellData(row, Column(column), Qt::DisplayRole, Zone::Utc, {}).toString().isEmpty();
        const qint64 key = number(row.entry.id);
        m_rows.insert(key, new EntryRow(std::move(row)));
    }
    if (m_filled != before)
        Q_EMIT filledChanged();
    repaintAll();
}

/// A view repaints only the rows that it shows, and asks again for any that are still missing.
void EntryModel::repaintAll()
{
    if (!m_ids.empty())
        Q_EMIT dataChanged(index(0, 0), index(rowCount() - 1, ColumnCount - 1));
}

void EntryModel::append(const std::vector<EntryId> &ids)
{
    if (ids.empty())
        return;
    beginInsertRows({}, rowCount(), rowCount() + int(ids.size()) - 1);
    m_ids.insert(m_ids.end(), ids.begin(), ids.end());
    endInsertRows();
}

void EntryModel::removeRange(int first, int count)
{
    beginRemoveRows({}, first, first + count - 1);
    m_ids.erase(m_ids.begin() + first, m_ids.begin() + first + count);
    endRemoveRows();
}

int EntryModel::rowOf(EntryId id) const
{
    const auto found = std::find(m_ids.rbegin(), m_ids.rend(), id);
    return int(m_ids.rend() - found) - 1;
}

QList<EntryModel::Filter> EntryModel::filtersFor(const QModelIndex &index) const
{
    const EntryRow *row = index.isValid() ? m_rows.object(number(idAt(index.row()))) : nullptr;
    return row ? cellFilters(*row, Column(index.column())) : QList<Filter>();
}

QVariant EntryModel::headerData(int section, Qt::Orientation orientation, int role) const
{
    if (orientation != Qt::Horizontal)
        return {};
    if (role == Qt::TextAlignmentRole)
        return int(alignmentOf(Column(section)));
    if (role != Qt::DisplayRole)
        return {};
    const QString time = m_workspace.preferences().zone() == Zone::Utc ? tr("Time (UTC)") : tr("Time");
    return QStringList{time,
                       m_forAdmin ? tr("Who") : tr("Agent"),
                       tr("Session"),
                       tr("Skill"),
                       m_forAdmin ? tr("Change") : tr("Tool"),
                       m_forAdmin ? tr("Details") : tr("Arguments"),
                       tr("Decision"),
                       tr("Status"),
                       tr("Exit"),
                       tr("Duration"),
                       tr("Policy"),
                       tr("Project"),
                       tr("Effects"),
                       tr("Machine")}
        .value(section);
}

QVariant EntryModel::data(const QModelIndex &index, int role) const
{
    const EntryId id = idAt(index.row());
    if (const EntryRow *row = m_rows.object(number(id)))
        return cellData(*row, Column(index.column()), role, m_workspace.preferences().zone(), m_marks);
    if (std::ranges::find(m_wanted, id) == m_wanted.end()) {
        // After a fast scroll, only the rows asked for last are still on screen.
        if (m_wanted.size() == rowsPerLoad)
            m_wanted.erase(m_wanted.begin());
        m_wanted.push_back(id);
    }
    m_loadTimer.start();
    return {};
}

} // namespace tw::ui
