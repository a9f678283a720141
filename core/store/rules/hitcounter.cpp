#include "core/store/rules/hitcounter.h"

#include "core/store/search/trail.h"
#include "core/store/sql/database.h"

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
    const std::unique_ptr<Trail> trail = trailOf(store);
    Sql &database = sqlOfTrail(store);
    HitCounter next = *this;
    TW_TRY(database.read([&]() -> Result<> {
        TW_ASSIGN(const auto prunes,
                  database.integer("SELECT count(*) FROM " + database.ownAdminEntries()
                                       + " AND function = 'audit.prune' AND last_record > ?",
                                   {m_counted}));
        if (prunes > 0)
            next = {};

        // In order of arrival, so that a rename moves the hits that came before it.
        TW_TRY(database.forEach(
            "SELECT policy, time, CASE WHEN kind = 'admin' THEN input END FROM entries WHERE id > ? "
            "AND ((policy IS NOT NULL AND (rule_version IS NOT NULL OR "
                + std::string(databaseOf(store).columnOrNull("machine_record"))
                + " IS NOT NULL)) "
                  "OR (kind = 'admin' AND function LIKE 'policy.%' AND identity IS NULL)) ORDER BY id",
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
        TW_ASSIGN(const RecordNumber end, trail->lastRecord());
        next.m_counted = EntryId(end);
        return {};
    }));
    return next;
}

} // namespace tw
