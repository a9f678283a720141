#include "core/store/hitcounter.h"

#include "core/store/ledger.h"

namespace tw {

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
            "SELECT policy, time, iif(kind = 'admin', input, NULL) FROM entries WHERE id > ? AND (policy IS "
            "NOT NULL "
            "OR (kind = 'admin' AND function = 'policy.update' AND identity IS NULL)) ORDER BY id",
            after, [&](const SqlArguments &row) {
                if (!row.isNull(0)) {
                    Hits &hits = next.m_hits[std::string(row.text(0))];
                    ++hits.count;
                    hits.last = std::max(hits.last, std::optional(fromMilliseconds(row.integer(1))));
                    return;
                }
                const json::Value change = valueOf(JsonText{std::string(row.text(2))});
                const auto earlier = next.m_hits.extract(std::string(change["before"]["name"].text()));
                next.m_hits[std::string(change["after"]["name"].text())] =
                    earlier ? earlier.mapped() : Hits();
            }));
        TW_ASSIGN(const Checkpoint end, Ledger(database).end());
        next.m_counted = EntryId(end.number);
        return {};
    }));
    *this = std::move(next);
    return m_hits;
}

} // namespace tw
