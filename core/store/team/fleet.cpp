#include "core/store/team/fleet.h"

#include "core/json/write.h"
#include "core/store/postgres/postgresrows.h"
#include "core/store/sql/database.h"

namespace tw {
namespace {

template<class T>
Result<std::vector<T>> selectDocuments(Sql &sql, const std::string &from, const SqlValues &values = {})
{
    std::vector<T> all;
    TW_TRY(sql.each("SELECT document FROM " + from, values, [&](const SqlRow &row) {
        return json::decodeInto(all.emplace_back(), valueOf(row.json(0)))
            .within("the hub's records are damaged");
    }));
    return all;
}

template<class T>
Result<std::optional<T>> selectByKey(Sql &sql, const std::string &table, const std::string &keyHash)
{
    TW_ASSIGN(std::vector<T> found, selectDocuments<T>(sql, table + " WHERE key_hash = ?", {keyHash}));
    return found.empty() ? std::nullopt : std::optional(std::move(found.front()));
}

Result<> saveDocument(Sql &sql, const std::string &table, const std::string &keyHash, const std::string &name,
                      const json::Value &document)
{
    return sql.execute(
        "INSERT INTO " + table
            + " VALUES (?, ?, ?) ON CONFLICT (key_hash) DO UPDATE SET document = excluded.document",
        {keyHash, name, json::write(document)});
}

Result<> appendToLedger(Store &store, const std::vector<ShippedRow> &rows)
{
    Strings origins;
    for (const ShippedRow &row : rows)
        origins.push_back(std::to_string(row.origin));
    std::map<std::pair<std::int64_t, std::string>, EntryId> stored;
    TW_TRY(databaseOf(store).forEach(
        "SELECT identity, machine, entries.id FROM json_each(?) CROSS JOIN entries ON identity = value",
        {'[' + joined(origins, ",") + ']'}, [&](const SqlRow &row) {
            stored[{row.integer(0), row.text(1)}] = EntryId(row.integer(2));
        }));

    Ledger ledger(store);
    for (const auto &[origin, entry] : rows) {
        const auto earlier = stored.find({origin, *entry.machine});
        if (earlier == stored.end()) {
            TW_TRY(ledger.append(entry, origin));
            continue;
        }
        TW_ASSIGN(const StoredEntry current, ledger.load(earlier->second));
        if (toEntry(current).machineRecord < entry.machineRecord)
            TW_TRY(ledger.amend(current, entry));
    }
    return {};
}

} // namespace

Result<> Fleet::write(const std::function<Result<>()> &work)
{
    return m_sql.write([&]() -> Result<> {
        if (&m_sql == &databaseOf(m_store) && fileExists(m_store.folder().hubDatabase()))
            return fail(ErrorCode::Conflict, "the hub has just moved to PostgreSQL; try again");
        return work();
    });
}

Result<std::optional<PublicKey>> Fleet::publicKey()
{
    std::optional<PublicKey> key;
    if (!m_store.isReadOnly() || databaseOf(m_store).hasTable("hub"))
        TW_TRY(m_sql.forEach("SELECT public_key FROM hub", {},
                             [&](const SqlRow &row) { key = digestFromHex(row.text(0)); }));
    return key;
}

Result<> Fleet::found(const PublicKey &key)
{
    return m_sql.execute("INSERT INTO hub (public_key) VALUES (?)", {toHex(key)});
}

Result<std::vector<Machine>> Fleet::machines()
{
    TW_ASSIGN(std::vector<Machine> all, selectDocuments<Machine>(m_sql, "machines"));
    std::ranges::sort(all, {},
                      [](const Machine &each) { return std::tie(each.name, each.user, each.joinedAt); });
    return all;
}

Result<std::vector<Machine>> Fleet::machinesNamed(const std::string &name)
{
    return selectDocuments<Machine>(m_sql, "machines WHERE name = ?", {name});
}

Result<std::optional<Machine>> Fleet::machineWith(const std::string &keyHash)
{
    return selectByKey<Machine>(m_sql, "machines", keyHash);
}

Result<> Fleet::save(const Machine &machine)
{
    return saveDocument(m_sql, "machines", machine.keyHash, machine.name, json::encode(machine));
}

Result<std::vector<Invite>> Fleet::invites()
{
    return selectDocuments<Invite>(m_sql, "invites");
}

Result<std::vector<Invite>> Fleet::invitesFor(const std::string &machine)
{
    return selectDocuments<Invite>(m_sql, "invites WHERE name = ? AND name <> ''", {machine});
}

Result<std::optional<Invite>> Fleet::inviteWith(const std::string &keyHash)
{
    return selectByKey<Invite>(m_sql, "invites", keyHash);
}

Result<> Fleet::save(const Invite &invite)
{
    return saveDocument(m_sql, "invites", invite.keyHash, invite.machine, json::encode(invite));
}

Result<std::int64_t> Fleet::latestVersion()
{
    TW_ASSIGN(const auto version, m_sql.integer("SELECT max(version) FROM baselines"));
    return version.value_or(0);
}

Result<std::string> Fleet::signedBaseline(std::int64_t version)
{
    Result<std::string> text = fail(ErrorCode::NotFound, "there is no baseline " + std::to_string(version));
    TW_TRY(m_sql.forEach("SELECT signed FROM baselines WHERE version = ?", {version},
                         [&](const SqlRow &row) { text = row.text(0); }));
    return text;
}

Result<> Fleet::addBaseline(std::int64_t version, const std::string &signedText)
{
    return m_sql.execute("INSERT INTO baselines VALUES (?, ?)", {version, signedText});
}

std::function<Result<>()> Fleet::prepareToTake(std::vector<ShippedRow> rows)
{
    auto *postgres = dynamic_cast<Postgres *>(&m_sql);
    if (!postgres)
        return [this, rows = std::move(rows)] { return appendToLedger(m_store, rows); };
    std::vector<PostgresRows::Row> written(std::move_iterator(rows.begin()), std::move_iterator(rows.end()));
    return [postgres, written = std::move(written)]() mutable {
        return PostgresRows(*postgres).take(std::move(written));
    };
}

} // namespace tw
