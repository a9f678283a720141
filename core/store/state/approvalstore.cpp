#include "core/store/state/approvalstore.h"

#include "core/audit/countnote.h"
#include "core/audit/scrubber.h"
#include "core/audit/secrets/secrets.h"
#include "core/store/search/auditsearch.h"
#include "core/store/sql/database.h"

namespace tw {
namespace {

/// Calls may differ in what the trail hides. And to a rule that looks back, one more of the same is the very
/// thing to ask about.
bool isSameQuestion(const Entry &a, const Entry &b)
{
    const auto question = [](const Entry &row) {
        return std::tie(row.caller, row.session, row.target, row.function, row.input, row.cwd, row.policy);
    };
    const std::string_view input = a.input ? std::string_view(a.input->text) : "";
    return question(a) == question(b) && !contains(input, redactedMark) && !contains(input, cutMark)
           && CountNote::in(b).earlierRows.empty();
}

} // namespace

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

Result<std::vector<WaitingCall>> ApprovalStore::waiting()
{
    TW_ASSIGN(const auto open, deadlines());
    std::vector<WaitingCall> calls;
    for (const auto &[id, deadline] : open) {
        TW_ASSIGN(Entry entry, AuditSearch(m_store).entry(id));
        calls.push_back({std::move(entry), deadline});
    }
    return calls;
}

Result<> ApprovalStore::answer(EntryId entry, const Approval &approval)
{
    return m_database.write([&]() -> Result<> {
        TW_ASSIGN(const auto open, deadlines());
        if (!open.contains(entry))
            return fail(ErrorCode::Conflict, "call " + std::to_string(number(entry))
                                                 + " is not waiting, so the answer does nothing");
        TW_ASSIGN(const Entry answered, AuditSearch(m_store).entry(entry));
        for (const auto &[id, deadline] : open) {
            TW_ASSIGN(const Entry other, AuditSearch(m_store).entry(id));
            if (id == entry || (approval.allows && isSameQuestion(answered, other)))
                TW_TRY(m_database.execute("UPDATE approvals SET allows = ?, answered_by = ?, note = ? WHERE "
                                          "entry = ? AND allows IS NULL",
                                          {std::int64_t(approval.allows), approval.by, approval.note, id}));
        }
        return {};
    });
}

} // namespace tw
