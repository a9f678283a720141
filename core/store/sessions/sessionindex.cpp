#include "core/store/sessions/sessionindex.h"

#include "core/platform/folders.h"
#include "core/store/sessions/sessionwriter.h"
#include "core/store/sql/database.h"

namespace tw {
namespace {

/// A store that cannot be written, such as a backup, has its index elsewhere until the process ends.
std::string pathOfSessionIndex(const Store &store)
{
    if (!store.isReadOnly())
        return store.folder().sessionIndex();
    static const TemporaryFolder elsewhere;
    return elsewhere.path() + '/' + std::to_string(StringHash()(store.folder().path()));
}

Result<std::unique_ptr<Database>> openSessionIndex(Store &store)
{
    const std::string path = pathOfSessionIndex(store);
    TW_TRY(createPrivateFile(path));
    TW_ASSIGN(auto index, Database::open(path));
    index->setStopToken(store.stopToken());
    for (const std::string_view pragma : {"PRAGMA journal_mode = WAL", "PRAGMA synchronous = NORMAL",
                                          "PRAGMA recursive_triggers = ON", "PRAGMA cache_size = -16384"})
        TW_TRY(index->execute(pragma));
    return index;
}

std::vector<EntryId> idsIn(const std::string &list)
{
    std::vector<EntryId> ids;
    for (const std::string &id :
         splitList(std::string_view(list).substr(0, list.rfind(']')).substr(list.empty() ? 0 : 1)))
        ids.push_back(EntryId(parseInteger(id).value_or(0)));
    return ids;
}

} // namespace

Result<FileLock> SessionIndex::lock(Store &store)
{
    return FileLock::acquire(pathOfSessionIndex(store) + "-use.lock", {.stop = store.stopToken()});
}

Result<> SessionIndex::remove(Store &store, const FileLock &)
{
    for (const char *suffix : {"-wal", "-shm", ""})
        TW_TRY(removeFile(pathOfSessionIndex(store) + suffix));
    return {};
}

Result<> SessionIndex::use(Store &store, SessionAnalysis &analysis, const Progress &progress,
                           const std::function<Result<>(SessionIndex &)> &read)
{
    TW_ASSIGN(const FileLock held, lock(store));
    const auto attempt = [&]() -> Result<> {
        TW_ASSIGN(const std::unique_ptr<Database> database, openSessionIndex(store));
        TW_TRY(updateSessionIndex(*database, store, analysis, progress));
        SessionIndex index(*database);
        return read(index);
    };
    if (Result<> done = attempt(); done || done.error().code != ErrorCode::Damaged)
        return done;
    TW_TRY(remove(store, held));
    return attempt();
}

Result<std::vector<SessionSummary>> SessionIndex::sessions(const std::string &idStart)
{
    std::vector<SessionSummary> all;
    TW_TRY(m_index.forEach(
        "SELECT session, agent, project, first_prompt, start, end, calls, prompts, denied, errors FROM "
        "groups "
        "WHERE substr(session, 1, length(?)) = ? AND calls + prompts > 0 ORDER BY end DESC, key DESC",
        {idStart, idStart}, [&](const SqlRow &row) {
            all.push_back({row.text(0), known(row.text(1)), known(row.text(2)), known(row.text(3)),
                           fromMilliseconds(row.integer(4)), fromMilliseconds(row.integer(5)), row.integer(6),
                           row.integer(7), row.integer(8), row.integer(9)});
        }));
    return all;
}

Result<std::vector<EntryId>> SessionIndex::rowsOf(const std::string &session)
{
    return m_index.ids(
        "SELECT id FROM rows WHERE owner = (SELECT key FROM groups WHERE session = ?) ORDER BY time, id",
        {session});
}

Result<std::vector<Finding>> SessionIndex::findings(const OptionalText &session)
{
    std::vector<Finding> all;
    TW_TRY(m_index.forEach(
        std::string(
            "SELECT id, kind, severity, summary, time, rows, main_row, last_new_cause, policy, session, "
            "agent, project FROM findings JOIN groups ON key = owner ")
            + (session ? "WHERE session = ? " : "") + "ORDER BY severity DESC, time DESC, id",
        session ? SqlValues{*session} : SqlValues(), [&](const SqlRow &row) {
            all.push_back({row.text(0), row.text(1), Severity(std::clamp<std::int64_t>(row.integer(2), 0, 2)),
                           row.text(3), fromMilliseconds(row.integer(4)), idsIn(row.text(5)),
                           EntryId(row.integer(6)), EntryId(row.integer(7)), row.text(8), known(row.text(9)),
                           known(row.text(10)), known(row.text(11))});
        }));
    return all;
}

} // namespace tw
