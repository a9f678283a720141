#include "core/store/sessions/sessionwriter.h"

#include "core/audit/entryformat.h"
#include "core/audit/observedchange.h"
#include "core/store/search/trail.h"
#include "core/store/sql/database.h"
#include "core/store/trail/ledger.h"

#include <set>

namespace tw {
namespace {

constexpr std::string_view sessionIndexFormat = "1, ";

// A group is a session, the calls that one agent made on one day without any, or a server's or skill's
// changes.
constexpr std::array sessionTables{
    "CREATE TABLE watermark (format TEXT, number INTEGER, hash BLOB)",
    R"(CREATE TABLE groups (
        key INTEGER PRIMARY KEY, name TEXT UNIQUE, session TEXT UNIQUE, start INTEGER, end INTEGER,
        calls INTEGER DEFAULT 0, prompts INTEGER DEFAULT 0, denied INTEGER DEFAULT 0, errors INTEGER DEFAULT 0,
        agent TEXT, agent_time INTEGER, project TEXT, project_time INTEGER,
        first_prompt TEXT, first_prompt_time INTEGER))",
    R"(CREATE TABLE rows (
        id INTEGER PRIMARY KEY, owner INTEGER, time INTEGER,
        is_call INTEGER, is_prompt INTEGER, is_denied INTEGER, is_error INTEGER))",
    "CREATE INDEX rows_by_owner ON rows (owner, time)",
    R"(CREATE TRIGGER row_added AFTER INSERT ON rows BEGIN
        UPDATE groups SET start = min(ifnull(start, new.time), new.time), end = max(ifnull(end, new.time), new.time),
            calls = calls + new.is_call, prompts = prompts + new.is_prompt, denied = denied + new.is_denied,
            errors = errors + new.is_error WHERE key = new.owner; END)",
    R"(CREATE TRIGGER row_removed AFTER DELETE ON rows BEGIN
        UPDATE groups SET calls = calls - old.is_call, prompts = prompts - old.is_prompt,
            denied = denied - old.is_denied, errors = errors - old.is_error WHERE key = old.owner; END)",
    R"(CREATE TABLE evidence (
        row INTEGER, owner INTEGER, time INTEGER, kind TEXT, severity INTEGER, subject TEXT, sentence TEXT,
        policy TEXT, has_run INTEGER))",
    "CREATE INDEX evidence_by_row ON evidence (row)",
    "CREATE INDEX evidence_by_owner ON evidence (owner)",
    R"(CREATE TABLE findings (
        owner INTEGER, id TEXT, kind TEXT, severity INTEGER, summary TEXT, time INTEGER, rows TEXT,
        main_row INTEGER, last_new_cause INTEGER, policy TEXT))",
    "CREATE INDEX findings_by_owner ON findings (owner)",
    "CREATE TABLE connections (agent TEXT, time INTEGER, change TEXT, PRIMARY KEY (agent, time, change))",
};

/// On a hub, each machine's agents, servers and skills are its own.
std::string onMachine(const OptionalText &name, const Entry &row)
{
    return name.value_or("") + (row.machine ? '@' + *row.machine : "");
}

/// Adds one batch of rows, inside a transaction.
class SessionBatch {
public:
    SessionBatch(Database &index, SessionAnalysis &analysis)
        : m_index(index)
        , m_analysis(analysis)
    {
    }

    Result<> add(Trail &trail, std::span<const EntryId> ids)
    {
        TW_TRY(m_index.forEach("SELECT agent, time, change FROM connections", {}, [&](const SqlRow &row) {
            remember(row.text(0), fromMilliseconds(row.integer(1)), row.text(2));
        }));
        const std::string ofBatch = " FROM evidence WHERE row IN (SELECT value FROM json_each(?))";
        TW_TRY(m_index.forEach("SELECT DISTINCT owner" + ofBatch, {idList(ids)},
                               [&](const SqlRow &row) { m_withNewEvidence.insert(row.integer(0)); }));
        TW_TRY(m_index.execute("DELETE" + ofBatch, {idList(ids)}));
        TW_TRY(trail.eachWithoutOutput(ids, [&](Entry entry) {
            entry.session = sessionIdOf(entry);
            return add(entry);
        }));
        for (const std::int64_t owner : m_withNewEvidence)
            TW_TRY(conclude(owner));
        return {};
    }

private:
    static constexpr std::string_view firstCall = "first call";

    struct Group {
        std::int64_t key = 0;
        std::map<std::string_view, Timestamp>
            offered; ///< By column, the earliest value that it has been given.
    };

    Result<> add(const Entry &entry)
    {
        TW_TRY(noteConnection(entry));
        if (entry.kind == Kind::Admin && !isObservedChange(entry))
            return {};
        const bool isCall = entry.kind == Kind::Call;
        const std::vector<Evidence> evidence = isSessionEvent(entry.kind)
                                                   ? std::vector<Evidence>()
                                                   : m_analysis.examine(entry, wasConnected(entry));
        const bool hasSession = entry.session && !entry.session->empty();
        if (!hasSession && evidence.empty())
            return {};
        TW_ASSIGN(Group *const group, groupOf(entry, hasSession));
        const auto flag = [](bool holds) { return std::int64_t(holds); };
        TW_TRY(
            m_index.execute("REPLACE INTO rows VALUES (?, ?, ?, ?, ?, ?, ?)",
                            {entry.id, group->key, entry.time, flag(isCall), flag(entry.kind == Kind::Prompt),
                             flag(entry.status == Status::Denied), flag(entry.status == Status::Error)}));
        if (entry.kind != Kind::Admin)
            TW_TRY(offer(*group, "agent", entry.caller, entry.time));
        TW_TRY(offer(*group, "project", entry.cwd, entry.time));
        if (entry.kind == Kind::Prompt)
            TW_TRY(offer(*group, "first_prompt", summarize(entry), entry.time));
        for (const Evidence &each : evidence) {
            m_withNewEvidence.insert(group->key);
            TW_TRY(m_index.execute("INSERT INTO evidence VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?)",
                                   {entry.id, group->key, entry.time, each.kind,
                                    each.severity ? SqlValue(std::int64_t(*each.severity)) : SqlValue(),
                                    each.subject, each.sentence, each.policy, flag(each.hasRun)}));
        }
        return {};
    }

    Result<Group *> groupOf(const Entry &entry, bool hasSession)
    {
        const std::string name =
            hasSession ? "session " + *entry.session
            : isObservedChange(entry)
                ? groupOfChanges(onMachine(entry.target, entry))
                : "day " + formatTimestamp(entry.time).substr(0, 10) + ' ' + onMachine(entry.caller, entry);
        const auto [group, isNew] = m_groups.try_emplace(name);
        if (isNew) {
            TW_TRY(m_index.execute("INSERT OR IGNORE INTO groups (name, session) VALUES (?, ?)",
                                   {name, hasSession ? SqlValue(*entry.session) : SqlValue()}));
            TW_ASSIGN(const auto key, m_index.integer("SELECT key FROM groups WHERE name = ?", {name}));
            group->second.key = key.value_or(0);
        }
        return &group->second;
    }

    /// The value of the earliest row stands, in whatever order the rows arrive.
    Result<> offer(Group &group, std::string_view column, const OptionalText &value, Timestamp time)
    {
        Timestamp &earliest = group.offered.try_emplace(column, Timestamp::max()).first->second;
        if (!value || time >= earliest)
            return {};
        earliest = time;
        const std::string name(column);
        return m_index.execute("UPDATE groups SET " + name + " = ?, " + name + "_time = ? WHERE key = ? AND ("
                                   + name + "_time > ?) IS NOT FALSE",
                               {*value, time, group.key, time});
    }

    void remember(const std::string &agent, Timestamp time, std::string_view change)
    {
        m_connections[agent][time] = change != "hook.disconnect";
        if (change == firstCall)
            m_hookedAgents.insert(agent);
    }

    /// A hook that was set up by hand counts from its first call.
    Result<> noteConnection(const Entry &entry)
    {
        const bool isChange =
            entry.kind == Kind::Admin && entry.function.starts_with("hook.") && entry.source != importSource;
        const std::string agent = onMachine(isChange ? entry.target : entry.caller, entry);
        if (!isChange
            && (entry.kind != Kind::Call || entry.source != hookSource || m_hookedAgents.contains(agent)))
            return {};
        const std::string_view change = isChange ? entry.function : firstCall;
        remember(agent, entry.time, change);
        return m_index.execute("REPLACE INTO connections VALUES (?, ?, ?)", {agent, entry.time, change});
    }

    bool wasConnected(const Entry &call) const
    {
        const auto changes = m_connections.find(onMachine(call.caller, call));
        if (changes == m_connections.end())
            return false;
        const auto next = changes->second.upper_bound(call.time);
        return next != changes->second.begin() && std::prev(next)->second;
    }

    Result<> conclude(std::int64_t owner)
    {
        std::string name;
        TW_TRY(m_index.forEach("SELECT name FROM groups WHERE key = ?", {owner},
                               [&](const SqlRow &row) { name = row.text(0); }));
        std::vector<Evidence> evidence;
        TW_TRY(m_index.forEach(
            "SELECT row, time, kind, severity, subject, sentence, policy, has_run FROM evidence WHERE owner "
            "= ? "
            "ORDER BY time, row, rowid",
            {owner}, [&](const SqlRow &row) {
                evidence.push_back({EntryId(row.integer(0)), fromMilliseconds(row.integer(1)), row.text(2),
                                    row.isNull(3) ? std::nullopt : std::optional(Severity(row.integer(3))),
                                    row.text(4), row.text(5), row.text(6), row.integer(7) != 0});
            }));
        TW_TRY(m_index.execute("DELETE FROM findings WHERE owner = ?", {owner}));
        for (const Finding &each : m_analysis.conclude(name, evidence)) {
            TW_TRY(m_index.execute("INSERT INTO findings VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?)",
                                   {owner, each.id, each.kind, std::int64_t(each.severity), each.summary,
                                    each.time, idList(each.rows), each.mainRow, each.lastNewCause,
                                    each.policy}));
        }
        return {};
    }

    Database &m_index;
    SessionAnalysis &m_analysis;
    std::unordered_map<std::string, Group> m_groups;
    std::set<std::int64_t> m_withNewEvidence;
    std::map<std::string, std::map<Timestamp, bool>> m_connections; ///< By agent, whether it is from then on.
    std::set<std::string> m_hookedAgents;
};

/// The record up to which the index is complete.
Result<RecordNumber> watermarkOf(Database &index, Trail &trail, const std::string &format)
{
    TW_ASSIGN(const auto tables, index.integer("SELECT count(*) FROM sqlite_schema"));
    if (tables == 0) {
        TW_TRY(index.write([&]() -> Result<> {
            for (const std::string_view statement : sessionTables)
                TW_TRY(index.execute(statement));
            return index.execute("INSERT INTO watermark VALUES (?, 0, ?)", {format, Digest()});
        }));
    }
    std::optional<Checkpoint> reached;
    const Result<> read = index.forEach("SELECT number, hash FROM watermark WHERE format = ?", {format},
                                        [&](const SqlRow &row) {
                                            reached = {row.integer(0), row.digest(1).value_or(Digest())};
                                        });
    if (!read && read.error().code == ErrorCode::Cancelled)
        return cancelled();
    // A store that was restored from a backup has other records under the same numbers.
    TW_ASSIGN(const Digest expected, trail.hashAt(reached.value_or(Checkpoint()).number));
    if (!reached || reached->hash != expected)
        return fail(ErrorCode::Damaged, "the index of sessions does not belong to this store");
    return reached->number;
}

} // namespace

Result<> updateSessionIndex(Database &index, Store &store, SessionAnalysis &analysis,
                            const SessionIndex::Progress &progress)
{
    constexpr RecordNumber recordsPerBatch = 5000;
    const std::unique_ptr<Trail> trail = trailOf(store);
    TW_ASSIGN(const RecordNumber start,
              watermarkOf(index, *trail, std::string(sessionIndexFormat) + analysis.version()));
    TW_ASSIGN(const RecordNumber end, trail->lastRecord());
    for (RecordNumber done = start; done < end;) {
        if (progress && done > start)
            progress(done - start, end - start);
        const RecordNumber last = std::min(end, done + recordsPerBatch);
        TW_ASSIGN(Changes changes, trail->changesAfter(done, {}, last - done));
        std::vector<EntryId> ids;
        std::ranges::merge(changes.matching, changes.others, std::back_inserter(ids));
        done = last;
        TW_ASSIGN(const Digest hash, trail->hashAt(last));
        TW_TRY(index.write([&]() -> Result<> {
            TW_TRY(SessionBatch(index, analysis).add(*trail, ids));
            return index.execute("UPDATE watermark SET number = ?, hash = ?", {last, hash});
        }));
    }
    return {};
}

} // namespace tw
