#include "core/store/hitcounter.h"

#include "core/store/ledger.h"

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

Result<HitCounter::ByPolicy> HitCounter::update(Store &store)
{
    Database &database = store.database();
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
        const std::array<DirectValue, 1> after{number(next.m_counted)};
        TW_TRY(database.direct(
            "SELECT policy, time, iif(kind = 'admin', input, NULL) FROM entries WHERE id > ? "
            "AND ((rule_version IS NOT NULL AND policy IS NOT NULL) "
            "OR (kind = 'admin' AND function GLOB 'policy.*' AND identity IS NULL)) ORDER BY id",
            after, [&](const SqlArguments &row) {
                if (!row.isNull(0)) {
                    Hits &hits = next.m_hits[std::string(row.text(0))];
                    ++hits.count;
                    hits.last = std::max(hits.last, std::optional(fromMilliseconds(row.integer(1))));
                    return;
                }
                const json::Value change = valueOf(JsonText{std::string(row.text(2))});
                next.follow(change["before"], change["after"]);
            }));
        TW_ASSIGN(const Checkpoint end, Ledger(database).end());
        next.m_counted = EntryId(end.number);
        return {};
    }));
    *this = std::move(next);
    return m_hits;
}

} // namespace tw
