#include "core/store/sql/schema.h"

#include <sqlite3.h>

namespace tw {
namespace {

constexpr std::int64_t applicationId = 0x54575244; // "TWRD"

// docs/store-format.md explains these tables.
Migration firstVersion()
{
    return {
        R"(CREATE TABLE policies (
               id INTEGER PRIMARY KEY AUTOINCREMENT, document TEXT NOT NULL,
               created_at INTEGER NOT NULL, updated_at INTEGER NOT NULL, version INTEGER NOT NULL) STRICT)",
        R"(CREATE TABLE allowlists (
               id INTEGER PRIMARY KEY AUTOINCREMENT, document TEXT NOT NULL,
               created_at INTEGER NOT NULL, updated_at INTEGER NOT NULL, version INTEGER NOT NULL) STRICT)",
        R"(CREATE TABLE agents (id TEXT PRIMARY KEY, document TEXT NOT NULL) STRICT)",
        R"(CREATE TABLE state (
               id INTEGER PRIMARY KEY CHECK (id = 1), rules_revision INTEGER NOT NULL,
               settings TEXT NOT NULL) STRICT)",
        R"(INSERT INTO state VALUES (1, 0, '{}'))",
        // Short columns come first, so that a filter on them does not read past the long ones.
        R"(CREATE TABLE entries (
               id INTEGER PRIMARY KEY, last_record INTEGER NOT NULL, identity INTEGER,
               kind TEXT NOT NULL, time INTEGER NOT NULL, status TEXT NOT NULL,
               caller TEXT, function TEXT NOT NULL, session TEXT, source TEXT NOT NULL,
               decision TEXT, enforced INTEGER, exit_code INTEGER, duration_ms INTEGER,
               rule_version INTEGER, subagent TEXT, skill TEXT, target TEXT, policy TEXT, allowlist TEXT,
               answered_by TEXT, call_id TEXT, caller_tags TEXT, target_tags TEXT, cwd TEXT, reason TEXT,
               input TEXT, error TEXT, result TEXT) STRICT)",
        R"(CREATE INDEX entries_by_time ON entries (time))",
        R"(CREATE INDEX admin_entries_by_time ON entries (time) WHERE kind = 'admin')",
        R"(CREATE INDEX entries_by_identity ON entries (identity) WHERE identity IS NOT NULL)",
        R"(CREATE TABLE records (
               number INTEGER PRIMARY KEY, entry INTEGER, previous INTEGER, replaced TEXT,
               pruned_by INTEGER, hash BLOB NOT NULL) STRICT)",
        R"(CREATE TABLE unfinished (entry INTEGER PRIMARY KEY, owner INTEGER NOT NULL) STRICT)",
        R"(CREATE TABLE refusals (
               allowlist INTEGER NOT NULL, tool TEXT NOT NULL, count INTEGER NOT NULL,
               last_time INTEGER NOT NULL, PRIMARY KEY (allowlist, tool)) STRICT)",
    };
}

Migration secondVersion()
{
    return {
        R"(ALTER TABLE agents ADD COLUMN last_seen INTEGER)",
        R"(CREATE TABLE awaited (entry INTEGER PRIMARY KEY, deadline INTEGER NOT NULL) STRICT)",
        R"(CREATE TABLE services (
               owner INTEGER PRIMARY KEY, url TEXT NOT NULL, no_auth INTEGER NOT NULL,
               stop_requested INTEGER NOT NULL) STRICT)",
        R"(CREATE TABLE skills (path TEXT PRIMARY KEY, document TEXT NOT NULL) STRICT)",
        R"(CREATE TABLE approvals (
               entry INTEGER NOT NULL, owner INTEGER NOT NULL, deadline INTEGER NOT NULL,
               allows INTEGER, answered_by TEXT, note TEXT, PRIMARY KEY (entry, owner)) STRICT)",
    };
}

Migration thirdVersion()
{
    return {R"(ALTER TABLE entries ADD COLUMN effects TEXT)",
            R"(ALTER TABLE entries ADD COLUMN time_is_approximate INTEGER)"};
}

Migration fourthVersion()
{
    return {
        R"(ALTER TABLE entries ADD COLUMN secrets_in_output TEXT)",
        R"(CREATE TABLE imports (
            path BLOB PRIMARY KEY, size INTEGER NOT NULL, modified INTEGER NOT NULL, inode INTEGER NOT NULL,
            end_hash INTEGER NOT NULL, reading INTEGER NOT NULL) STRICT)",
        R"(ALTER TABLE entries ADD COLUMN counted_as TEXT)",
        R"(CREATE TABLE counted (
            bucket INTEGER NOT NULL, time INTEGER NOT NULL, entry INTEGER NOT NULL, is_sure INTEGER NOT NULL,
            amount TEXT, expires INTEGER, PRIMARY KEY (bucket, time, entry)) STRICT, WITHOUT ROWID)",
        R"(CREATE TABLE count_totals (
            bucket INTEGER PRIMARY KEY, sure INTEGER NOT NULL, possible INTEGER NOT NULL,
            without_amount INTEGER NOT NULL, sure_sum TEXT NOT NULL, possible_sum TEXT NOT NULL,
            start INTEGER NOT NULL, oldest INTEGER NOT NULL) STRICT)",
        R"(CREATE TABLE count_cursors (
            name TEXT PRIMARY KEY, counters INTEGER NOT NULL, reached INTEGER NOT NULL, since INTEGER NOT NULL,
            cleared_by INTEGER NOT NULL) STRICT, WITHOUT ROWID)",
    };
}

Migration fifthVersion()
{
    return {
        R"(ALTER TABLE imports ADD COLUMN position TEXT)",
        // The counts are worked out from the trail again.
        R"(DROP TABLE counted)",
        R"(DROP TABLE count_totals)",
        R"(DELETE FROM count_cursors)",
        R"(CREATE TABLE counted (
            bucket INTEGER NOT NULL, time INTEGER NOT NULL, entry INTEGER NOT NULL, is_sure INTEGER NOT NULL,
            amount TEXT, counter INTEGER NOT NULL, expires INTEGER,
            PRIMARY KEY (bucket, time, entry)) STRICT, WITHOUT ROWID)",
        R"(CREATE TABLE count_totals (
            bucket INTEGER NOT NULL, period INTEGER NOT NULL, sure INTEGER NOT NULL, possible INTEGER NOT NULL,
            without_amount INTEGER NOT NULL, sure_sum TEXT NOT NULL, possible_sum TEXT NOT NULL,
            start INTEGER NOT NULL, oldest INTEGER NOT NULL, PRIMARY KEY (bucket, period)) STRICT, WITHOUT ROWID)",
        R"(CREATE TABLE grants (id INTEGER PRIMARY KEY, expires INTEGER, document TEXT NOT NULL) STRICT)",
        R"(CREATE TABLE closed_asks (entry INTEGER PRIMARY KEY) STRICT)",
    };
}

Migration sixthVersion()
{
    return {
        R"(CREATE TABLE pins (
            server TEXT NOT NULL, tool TEXT NOT NULL, definition TEXT NOT NULL, pinned_at INTEGER NOT NULL,
            changed TEXT, changed_at INTEGER, PRIMARY KEY (server, tool)) STRICT)",
        R"(ALTER TABLE entries ADD COLUMN machine TEXT)",
        R"(ALTER TABLE entries ADD COLUMN user TEXT)",
        R"(ALTER TABLE entries ADD COLUMN machine_record INTEGER)",
        R"(CREATE TABLE team (
            id INTEGER PRIMARY KEY CHECK (id = 1), membership TEXT NOT NULL, entry INTEGER NOT NULL,
            shipping TEXT NOT NULL) STRICT)",
        R"(CREATE TABLE forwarding (destination TEXT PRIMARY KEY, record INTEGER NOT NULL) STRICT)",
        R"(CREATE TABLE hub (public_key TEXT NOT NULL) STRICT)",
        R"(CREATE TABLE machines (key_hash TEXT PRIMARY KEY, name TEXT NOT NULL, document TEXT NOT NULL) STRICT)",
        R"(CREATE INDEX machines_by_name ON machines (name))",
        R"(CREATE TABLE invites (key_hash TEXT PRIMARY KEY, name TEXT NOT NULL, document TEXT NOT NULL) STRICT)",
        R"(CREATE INDEX invites_by_name ON invites (name))",
        R"(CREATE TABLE baselines (version INTEGER PRIMARY KEY, signed TEXT NOT NULL) STRICT)",
    };
}

} // namespace

const std::vector<Migration> &migrations()
{
    static const std::vector<Migration> steps{firstVersion(),  secondVersion(), thirdVersion(),
                                              fourthVersion(), fifthVersion(),  sixthVersion()};
    return steps;
}

Strings columnsAddedAfter(std::int64_t version)
{
    constexpr std::string_view lead = "ALTER TABLE entries ADD COLUMN ";
    Strings names;
    for (const Migration &step : std::span(migrations()).subspan(version)) {
        for (const std::string_view statement : step) {
            if (statement.starts_with(lead))
                names.emplace_back(statement.substr(0, statement.rfind(' ')).substr(lead.size()));
        }
    }
    return names;
}

Result<std::int64_t> readSchemaVersion(Database &database, std::int64_t latest)
{
    std::int64_t version = 0;
    std::int64_t owner = 0;
    bool hasTables = false;
    TW_TRY(database.read([&]() -> Result<> {
        TW_ASSIGN(const auto storedVersion, database.integer("PRAGMA user_version"));
        TW_ASSIGN(const auto storedOwner, database.integer("PRAGMA application_id"));

        version = storedVersion.value_or(0);
        owner = storedOwner.value_or(0);
        if (owner == 0) {
            TW_ASSIGN(const auto tables, database.integer("SELECT count(*) FROM sqlite_schema"));
            hasTables = tables > 0;
        }
        return {};
    }));

    const std::string path = sqlite3_db_filename(database.handle(), "main");
    const bool foreign = owner != applicationId && (owner != 0 || hasTables);
    if (!foreign && version >= 0 && version <= latest)
        return version;
    // Even closing would otherwise write to the file.
    sqlite3_db_config(database.handle(), SQLITE_DBCONFIG_NO_CKPT_ON_CLOSE, 1, nullptr);
    if (foreign)
        return fail(ErrorCode::Storage, path + " is not a Toolwarden store");
    return fail(ErrorCode::Storage, path + " was written by a newer version of Toolwarden (store format "
                                        + std::to_string(version) + "; this version reads up to "
                                        + std::to_string(latest)
                                        + "). It was left untouched; upgrade Toolwarden to use it");
}

Result<> migrate(Database &database, const std::vector<Migration> &steps)
{
    return database.write([&]() -> Result<> {
        TW_ASSIGN(const std::int64_t version, readSchemaVersion(database, std::ssize(steps)));
        for (const Migration &step : std::span(steps).subspan(version)) {
            for (const std::string_view statement : step)
                TW_TRY(database.execute(statement));
        }
        TW_TRY(database.execute("PRAGMA application_id = " + std::to_string(applicationId)));
        return database.execute("PRAGMA user_version = " + std::to_string(steps.size()));
    });
}

} // namespace tw
