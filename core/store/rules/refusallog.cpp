#include "core/store/rules/refusallog.h"

#include "core/store/sql/database.h"

namespace tw {

Result<> RefusalLog::add(AllowlistId allowlist, const Entry &call)
{
    const std::string tool = toolNameOf(call);
    return merge(allowlist, {shortened(tool, 1000), 1, call.time});
}

Result<> RefusalLog::merge(AllowlistId allowlist, const Refusal &refusal)
{
    return m_database.execute("INSERT INTO refusals VALUES (?, ?, ?, ?) ON CONFLICT DO UPDATE SET count = "
                              "count + excluded.count, last_time = max(last_time, excluded.last_time)",
                              {allowlist, refusal.tool, refusal.count, refusal.lastTime});
}

Result<std::vector<Refusal>> RefusalLog::list(AllowlistId allowlist)
{
    std::vector<Refusal> refusals;
    TW_TRY(m_database.forEach(
        "SELECT tool, count, last_time FROM refusals WHERE allowlist = ? ORDER BY last_time DESC, tool",
        {allowlist}, [&](const SqlRow &row) {
            refusals.push_back({row.text(0), row.integer(1), fromMilliseconds(row.integer(2))});
        }));
    return refusals;
}

Result<std::vector<Refusal>> RefusalLog::reset(const StoredAllowlist &allowlist, const Actor &actor)
{
    std::vector<Refusal> cleared;
    TW_TRY(m_database.write([&]() -> Result<> {
        TW_ASSIGN(cleared, list(allowlist.id));
        if (cleared.empty())
            return {};
        TW_TRY(Ledger(m_store).appendAdmin(actor, "allowlist.reset_refusals", allowlist.rule.name,
                                           json::Object()));
        return m_database.execute("DELETE FROM refusals WHERE allowlist = ?", {allowlist.id});
    }));
    return cleared;
}

Result<> RefusalLog::restore(const StoredAllowlist &allowlist, const std::vector<Refusal> &refusals,
                             const Actor &actor)
{
    return m_database.write([&]() -> Result<> {
        TW_TRY(Ledger(m_store).appendAdmin(actor, "allowlist.restore_refusals", allowlist.rule.name,
                                           json::Object()));
        for (const Refusal &refusal : refusals)
            TW_TRY(merge(allowlist.id, refusal));
        return {};
    });
}

} // namespace tw
