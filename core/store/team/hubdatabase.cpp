#include "core/platform/outputfile.h"
#include "core/platform/textreader.h"
#include "core/store/postgres/postgresrows.h"
#include "core/store/postgres/postgrestrail.h"
#include "core/store/search/auditsearch.h"
#include "core/store/sql/database.h"
#include "core/store/state/forwarding.h"
#include "core/store/team/fleet.h"

// Which database has a hub's trail, and the move from its store to PostgreSQL.

namespace tw {
namespace {

constexpr const char *ownRowsCursor = "postgresql";
constexpr std::int64_t rowsPerCopy = 500;

/// The hub's own rows are told apart by their store, which its first record stands for.
std::int64_t originOfOwnRow(const Digest &store, EntryId id)
{
    return shortHashOf(Sha256().add(store).add(number(id)).digest());
}

/// The hub's own changes are recorded in its store, and searched beside the machines' rows.
Result<> copyOwnRows(Store &store, Postgres &postgres)
{
    AuditSearch own(store);
    Forwarding forwarding(store);
    TW_ASSIGN(const RecordNumber end, own.lastRecord());
    TW_ASSIGN(RecordNumber copied, forwarding.reached(ownRowsCursor));
    while (copied < end) {
        TW_ASSIGN(const Digest first, own.hashAt(1));
        std::vector<PostgresRows::Row> rows;
        TW_ASSIGN(copied, own.eachChange(
                              copied, Query::ofAllKinds(), rowsPerCopy, [&](RecordNumber, const Entry &row) {
                                  if (!row.machineRecord)
                                      rows.emplace_back(ShippedRow{originOfOwnRow(first, row.id), row});
                                  return true;
                              }));
        TW_TRY(postgres.write([&] { return PostgresRows(postgres).take(std::move(rows)); }));
        TW_TRY(forwarding.save(ownRowsCursor, copied));
    }
    return {};
}

Result<std::int64_t> copyTrail(Store &store, PostgresRows &target)
{
    Ledger ledger(store);
    TW_ASSIGN(const Digest first, ledger.hashAt(1));
    std::int64_t count = 0;
    for (EntryId last{};;) {
        std::vector<EntryId> ids;
        std::vector<std::int64_t> origins;
        std::vector<PostgresRows::Row> rows;
        TW_TRY(databaseOf(store).forEach(
            "SELECT id, iif(machine_record IS NULL, NULL, identity) FROM entries WHERE id > ? ORDER BY id "
            "LIMIT ?",
            {last, rowsPerCopy}, [&](const SqlRow &row) {
                last = ids.emplace_back(EntryId(row.integer(0)));
                origins.push_back(row.isNull(1) ? originOfOwnRow(first, last) : row.integer(1));
            }));
        if (ids.empty())
            return count;
        TW_TRY(ledger.each(ids, [&](StoredEntry stored) {
            const RecordNumber lastRecord = stored.lastRecord;
            auto &row = rows.emplace_back(ShippedRow{origins.at(rows.size()), toEntry(std::move(stored))});
            row.lastRecord = lastRecord;
            // When it arrived is not on record, so it is kept as long as its own time says.
            row.received = std::clamp(row.entry.time, now() - std::chrono::years(10), now());
            return Result<>();
        }));
        TW_TRY(target.insert(rows));
        count += std::ssize(rows);
    }
}

} // namespace

Postgres *postgresOf(Store &store)
{
    std::unique_ptr<Postgres> &postgres = store.m_postgres;
    if (!postgres && fileExists(store.folder().hubDatabase()))
        postgres = std::make_unique<Postgres>(
            std::string(trimmed(readTextFile(store.folder().hubDatabase(), 1 << 16).value_or(""))),
            store.stopToken());
    // If PostgreSQL is out of reach, the statement that follows says so.
    if (postgres && !postgres->isInTransaction() && !databaseOf(store).isInTransaction())
        std::ignore = copyOwnRows(store, *postgres);
    return postgres.get();
}

Sql &sqlOfTrail(Store &store)
{
    if (Postgres *postgres = postgresOf(store))
        return *postgres;
    return databaseOf(store);
}

std::unique_ptr<Trail> trailOf(Store &store)
{
    Postgres *postgres = postgresOf(store);
    return postgres ? std::make_unique<PostgresTrail>(*postgres) : ownTrailOf(store);
}

std::unique_ptr<Trail> ownTrailOf(Store &store)
{
    return std::make_unique<AuditSearch>(store);
}

Result<std::int64_t> moveHub(Store &store, const std::string &url)
{
    if (fileExists(store.folder().hubDatabase()))
        return fail(ErrorCode::Conflict, "the hub is on PostgreSQL already");
    Postgres postgres(url, store.stopToken());
    Fleet from(store, databaseOf(store));
    Fleet to(store, postgres);
    TW_ASSIGN(const std::optional<PublicKey> key, from.publicKey());
    if (!key)
        return invalid("this store is no hub; run `toolwarden team init` first");

    // The store's lock is held throughout, so nothing arrives that would be left behind.
    std::int64_t rows = 0;
    TW_TRY(store.transaction([&]() -> Result<> {
        TW_ASSIGN(const Checkpoint end, Ledger(store).end());
        TW_TRY(postgres.write([&]() -> Result<> {
            TW_ASSIGN(const std::optional<PublicKey> present, to.publicKey());
            if (present)
                return fail(ErrorCode::Conflict,
                            "that database has a hub already; the move needs an empty one");
            TW_TRY(to.found(*key));
            TW_ASSIGN(const std::vector<Machine> machines, from.machines());
            for (const Machine &machine : machines)
                TW_TRY(to.save(machine));
            TW_ASSIGN(const std::vector<Invite> invites, from.invites());
            for (const Invite &invite : invites)
                TW_TRY(to.save(invite));
            TW_ASSIGN(const std::int64_t latest, from.latestVersion());
            for (std::int64_t version = 1; version <= latest; ++version) {
                TW_ASSIGN(const std::string text, from.signedBaseline(version));
                TW_TRY(to.addBaseline(version, text));
            }
            PostgresRows target(postgres);
            TW_ASSIGN(rows, copyTrail(store, target));
            return postgres.execute("UPDATE hub SET last_record = ?", {end.number});
        }));
        TW_TRY(Forwarding(store).save(ownRowsCursor, end.number));
        return writeFile(store.folder().hubDatabase(), url + '\n');
    }));
    return rows;
}

Result<> useHubDatabase(Store &store, const std::string &url)
{
    Postgres postgres(url, store.stopToken());
    TW_ASSIGN(const auto isThere, postgres.integer("SELECT 1 FROM hub"));
    Database &own = databaseOf(store);
    if (!fileExists(store.folder().hubDatabase())) {
        TW_ASSIGN(const auto hasMachines, own.integer("SELECT 1 FROM machines"));
        if (hasMachines)
            return fail(ErrorCode::Conflict,
                        "machines have joined this hub, and their rows are in its store; run "
                        "`toolwarden team move URL` first");
        if (!isThere) {
            TW_TRY(moveHub(store, url));
            return {};
        }
    }
    std::string key;
    TW_TRY(own.forEach("SELECT public_key FROM hub", {}, [&](const SqlRow &row) { key = row.text(0); }));
    TW_ASSIGN(const auto isSameTeam,
              postgres.integer("SELECT 1 FROM hub WHERE ? IN (public_key, '')", {key}));
    if (!isSameTeam)
        return fail(ErrorCode::Conflict, isThere
                                             ? "that database has another team's hub"
                                             : "that database is empty, and this hub's trail is in another");
    return writeFile(store.folder().hubDatabase(), url + '\n');
}

} // namespace tw
