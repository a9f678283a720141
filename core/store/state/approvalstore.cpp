#include "core/store/state/approvalstore.h"

#include "core/store/sql/database.h"

namespace tw {

Result<> ApprovalStore::ask(EntryId entry, Presence::Owner owner, Timestamp deadline)
{
    // Those of processes that died.
    TW_TRY(m_database.execute("DELETE FROM approvals WHERE deadline < ?", {now() - std::chrono::minutes(1)}));
    return m_database.execute("REPLACE INTO approvals (entry, owner, deadline) VALUES (?, ?, ?)",
                              {entry, owner, deadline});
}

Result<std::optional<Approval>> ApprovalStore::answerTo(EntryId entry, Presence::Owner owner)
{
    std::optional<Approval> approval;
    TW_TRY(m_database.forEach("SELECT allows, answered_by, note FROM approvals WHERE entry = ? AND owner = ? "
                              "AND allows IS NOT NULL",
                              {entry, owner}, [&](const SqlRow &row) {
                                  approval = {row.integer(0) != 0, row.text(1), row.text(2)};
                              }));
    return approval;
}

Result<bool> ApprovalStore::isWaiting(EntryId entry)
{
    TW_ASSIGN(const auto count,
              m_database.integer("SELECT count(*) FROM approvals WHERE entry = ?", {entry}));
    return count > 0;
}

Result<> ApprovalStore::withdraw(EntryId entry, Presence::Owner owner)
{
    return m_database.execute("DELETE FROM approvals WHERE entry = ? AND owner = ?", {entry, owner});
}

Result<std::map<EntryId, Timestamp>> ApprovalStore::deadlines()
{
    std::map<EntryId, Timestamp> open;
    TW_TRY(m_database.each(
        "SELECT entry, owner, deadline FROM approvals WHERE allows IS NULL AND deadline > ?", {now()},
        [&](const SqlRow &row) -> Result<> {
            TW_ASSIGN(const Presence presence, Presence::open(m_store.folder().presenceFile()));
            if (presence.isAlive(row.integer(1)))
                open.emplace(EntryId(row.integer(0)), fromMilliseconds(row.integer(2)));
            return {};
        }));
    return open;
}

Result<std::vector<EntryId>> ApprovalStore::waitingIds()
{
    TW_ASSIGN(const auto open, deadlines());
    std::vector<EntryId> ids;
    std::ranges::transform(open, std::back_inserter(ids), [](const auto &each) { return each.first; });
    return ids;
}

Result<> ApprovalStore::answer(EntryId entry, const Approval &approval)
{
    return m_database.write([&]() -> Result<> {
        TW_ASSIGN(const auto open, deadlines());
        if (!open.contains(entry))
            return fail(ErrorCode::Conflict, "call " + std::to_string(number(entry))
                                                 + " is not waiting, so the answer does nothing");
        return m_database.execute(
            "UPDATE approvals SET allows = ?, answered_by = ?, note = ? WHERE entry = ? AND allows IS NULL",
            {std::int64_t(approval.allows), approval.by, approval.note, entry});
    });
}

Result<> ApprovalStore::close(EntryId entry)
{
    return m_database.write([&]() -> Result<> {
        TW_TRY(m_database.execute(
            "DELETE FROM closed_asks WHERE NOT EXISTS (SELECT 1 FROM entries WHERE id = entry)"));
        return m_database.execute("REPLACE INTO closed_asks VALUES (?)", {entry});
    });
}

Result<std::vector<EntryId>> ApprovalStore::closed()
{
    return m_database.ids("SELECT entry FROM closed_asks ORDER BY entry");
}

} // namespace tw
