#include "core/store/trail/opencalls.h"

#include "core/audit/countnote.h"
#include "core/store/sql/database.h"
#include "core/store/trail/ledger.h"

namespace tw {

Result<> OpenCalls::add(EntryId id, std::optional<Presence::Owner> owner)
{
    return owner ? m_database.execute("REPLACE INTO unfinished VALUES (?, ?)", {id, *owner})
                 : m_database.execute("REPLACE INTO awaited VALUES (?, ?)", {id, now() + timeout});
}

Result<> OpenCalls::remove(EntryId id)
{
    TW_TRY(m_database.execute("DELETE FROM unfinished WHERE entry = ?", {id}));
    return m_database.execute("DELETE FROM awaited WHERE entry = ?", {id});
}

Result<std::vector<EntryId>> OpenCalls::abandoned(Timestamp time)
{
    std::vector<EntryId> ids;
    std::optional<Presence> presence;
    TW_TRY(m_database.each("SELECT entry, owner FROM unfinished", {}, [&](const SqlRow &row) -> Result<> {
        if (!presence) {
            TW_ASSIGN(presence, Presence::open(m_store.folder().presenceFile()));
        }
        if (!presence->isAlive(row.integer(1)))
            ids.push_back(EntryId(row.integer(0)));
        return {};
    }));
    // Deadlines grow with ids, so the first rows are the ones to look at, however many there are.
    TW_TRY(m_database.forEach(
        "SELECT entry FROM (SELECT * FROM awaited ORDER BY entry LIMIT 500) WHERE deadline <= ?", {time},
        [&](const SqlRow &row) { ids.push_back(EntryId(row.integer(0))); }));
    return ids;
}

Result<> OpenCalls::closeAbandoned(Timestamp time)
{
    TW_ASSIGN(std::vector<EntryId> ids, abandoned(time));
    if (ids.empty())
        return {};

    return m_database.write([&]() -> Result<> {
        // A call may have ended, or found a new owner, before the lock was taken.
        TW_ASSIGN(ids, abandoned(time));
        Ledger ledger(m_store);
        for (const EntryId id : ids) {
            TW_TRY(remove(id));
            const Result<StoredEntry> stored = ledger.load(id);
            if (!stored)
                continue;
            const Entry before = toEntry(*stored);
            Entry entry = before;
            entry.status = isUnfinished(entry.status) ? Status::NoResult : entry.status;
            noteStatusChange(before, entry, time);
            TW_TRY(ledger.amend(*stored, entry));
        }
        return {};
    });
}

} // namespace tw
