#include "core/gate/gate.h"
#include "core/platform/system.h"
#include "core/store/trail/calllog.h"
#include "core/store/trail/callsbefore.h"

// The part of the Gate for rules with memory. Counting and recording share a transaction, so that calls in
// parallel cannot overshoot a limit.

namespace tw {
namespace {

/// Whether the row is of this very attempt: the agent's history, another of its hooks, or its hook before the
/// proxy.
bool isSameAttempt(const Entry &row, const Entry &call, const CallSource &source)
{
    if (!row.decision)
        return true;
    const auto *hook = std::get_if<HookSource>(&source);
    const bool seesCallsAgain = hook ? call.callId || hook->time : std::holds_alternative<McpSource>(source);
    return seesCallsAgain && row.source == hookSource && isUnfinished(row.status);
}

} // namespace

Result<> Gate::withCounts(Entry &call, const CallSource &source, const std::function<Result<>()> &work)
{
    // A long way behind, as after an import, each batch is a commit, so that no work is lost to a timeout.
    for (bool isCurrent = false; !isCurrent;) {
        const auto attempt = [&]() -> Result<> {
            stamp(call, source);
            TW_ASSIGN(isCurrent, (m_counts ? m_counts->catchUpFor(call) : true)
                                     .within("the counts of earlier calls cannot be read"));
            return isCurrent ? work() : Result<>();
        };
        Result<> attempted;
        TW_TRY(together([&] { attempted = m_store->transaction(attempt); }));
        TW_TRY(std::move(attempted));
    }
    return {};
}

Admission Gate::admitCounting(Call call, const CallSource &source, const std::optional<Error> &flaw)
{
    Counting counting{entryOf(call, source)};
    Entry &entry = counting.entry;
    // The proxy does not know the session of the call that a hook has just seen.
    if (const auto hooked = std::holds_alternative<McpSource>(source)
                                ? CallLog(*m_store).findHookRowOf(entry).value_or(std::nullopt)
                                : std::nullopt) {
        call.session = (entry.session = hooked->session).value_or("");
        call.caller = (entry.caller = hooked->caller).value_or("");
        call.cwd = (entry.cwd = hooked->cwd).value_or("");
    }
    Admission admission;
    const Result<> done = withCounts(entry, source, [&]() -> Result<> {
        entry.status = Status::Running;
        TW_ASSIGN(auto earlier, CallLog(*m_store).findEarlierRow({entry, ImportedCall::Match::ByContent}));
        if (earlier)
            counting.earlierRow = toEntry(std::move(*earlier));
        counting.sharesRow = earlier && isSameAttempt(*counting.earlierRow, entry, source);
        if (m_counts && counting.sharesRow)
            m_counts->leaveOut(*counting.earlierRow);
        admission = admitNow(call, source, flaw, &counting);
        return {};
    });
    return done ? admission : cannotDecide(call, source, done.error());
}

Result<EntryId> Gate::recordCounted(Entry entry, std::optional<Presence::Owner> owner,
                                    const Admission &admission, const Counting &counting)
{
    CountNote note = CountNote::of(m_current->decider.counters(), admission.marks);
    note.earlierRows = admission.decision.earlierRows;
    note.isLeftToAgent = admission.isLeftToAgent;
    if (counting.sharesRow)
        note.letThroughAt = CountNote::in(*counting.earlierRow).letThroughAt;
    entry.countedAs = note.text();
    // Each time that a call is let through it must count, whatever id it comes under. Only denials may share
    // a row.
    const bool repeatsDenial = entry.status == Status::Denied
                               && (!counting.earlierRow || counting.earlierRow->status == Status::Denied);
    Entry row{.time = entry.time,
              .status = entry.status,
              .decision = entry.decision,
              .caller = entry.caller,
              .session = entry.session};
    TW_ASSIGN(row.id, CallLog(*m_store).recordDecision(std::move(entry), owner,
                                                       !counting.sharesRow && !repeatsDenial));
    if (m_counts && !counting.earlierRow)
        TW_TRY(m_counts->takeNew(row, note));
    return row.id;
}

Result<Admission> Gate::checkCounting(const Call &call)
{
    Entry entry = entryOf(call, ExecSource());
    if (m_store->isReadOnly()) {
        TW_ASSIGN(RecentCalls memory, callsBefore(*m_store, m_current->decider, entry, localFileSystem()));
        return decide(call, ExecSource(), std::nullopt, &memory);
    }
    Admission admission;
    TW_TRY(withCounts(entry, ExecSource(), [&]() -> Result<> {
        TW_ASSIGN(admission, decide(call, ExecSource(), std::nullopt, m_counts.get()));
        return {};
    }));
    return admission;
}

Result<std::optional<std::string>> Gate::checkAgain(const Call &call)
{
    if (!m_counts)
        return std::nullopt;
    TW_ASSIGN(const Admission again, checkCounting(call));
    return !again.proceed && again.decision.action == Action::Deny
               ? std::optional(describeRefusal(again.decision))
               : std::nullopt;
}

} // namespace tw
