#include "core/store/rules/hitcounter.h"

#include "core/store/sql/database.h"
#include "core/store/trail/ledger.h"

namespace tw {

void HitCounter::follow(const json::Value &before, const json::Value &after)
{
    const std::string was(before["name"].text());
    const std::string is(after["name"].text());
    if (after.isNull()) {
        m_removed[was] = before;
    } else if (!before.isNull()) {
        const auto earlier = m_hits.extract(was);
        m_hits[is] = earlier ? earlier.mapped() : Hits();
    } else if (m_removed[is] != after) {
        // Only a policy that comes back as it was is the same one.
        m_hits.erase(is);
    }
}

Result<HitCounter> HitCounter::updated(Store &store) const
{
    Database &database = databaseOf(store);
    HitCounter next = *this;
    TW_TRY(database.read([&]() -> Result<> {
        TW_ASSIGN(
            const auto prunes,
            database.integer("SELECT count(*) FROM entries INDEXED BY admin_entries_by_time WHERE kind = "
                             "'admin' AND function = 'audit.prune' AND last_record > ?",
                             {m_counted}));
        if (prunes > 0)
            next = {};

        // In order of arrival, so that a rename moves the hits that came before it.
        TW_TRY(database.forEach(
            "SELECT policy, time, iif(kind = 'admin', input, NULL) FROM entries WHERE id > ? "
            "AND ((rule_version IS NOT NULL AND policy IS NOT NULL) "
            "OR (kind = 'admin' AND function GLOB 'policy.*' AND identity IS NULL)) ORDER BY id",
            {next.m_counted}, [&](const SqlRow &row) {
                if (!row.isNull(0)) {
                    Hits &hits = next.m_hits[row.text(0)];
                    ++hits.count;
                    hits.last = std::max(hits.last, std::optional(fromMilliseconds(row.integer(1))));
                    return;
                }
                const json::Value change = valueOf(JsonText{row.text(2)});
                next.follow(change["before"], change["after"]);
            }));
        TW_ASSIGN(const Checkpoint end, Ledger(store).end());
        next.m_counted = EntryId(end.number);
        return {};
    }));
    return next;
}

} // namespace tw
