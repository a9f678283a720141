#include "core/store/trail/calllog.h"

#include "core/audit/countnote.h"
#include "core/audit/entryformat.h"
#include "core/platform/clock.h"
#include "core/store/sql/database.h"
#include "core/store/trail/callidentity.h"
#include "core/store/trail/eventidentity.h"
#include "core/store/trail/opencalls.h"

#include <unordered_set>

namespace tw {
namespace {

/// An agent that gives all its calls one id must not make each slower than the last.
constexpr std::int64_t mostTriedForLiveCall = 256;
constexpr std::int64_t allTried = -1;

/// `stored` with each unknown field taken from `other`.
Entry filledIn(const StoredEntry &stored, const Entry &other)
{
    Cells cells = stored.cells;
    const CellViews offered = viewsOf(other);
    for (std::size_t i = 0; i < cells.size(); ++i) {
        if (std::holds_alternative<std::monostate>(cells[i]))
            cells[i] = toCell(offered[i]);
    }
    Entry entry = fromCells(stored.id, std::move(cells));
    const Entry before = toEntry(stored);
    entry.timeIsApproximate = before.timeIsApproximate;
    // Codex's hook only knows that a call returned; its history knows that the call failed.
    const bool turnsOutFailed =
        entry.status == Status::Ok && other.status == Status::Error && !before.exitCode;
    if (hasEnded(other.status) && (!hasEnded(entry.status) || turnsOutFailed))
        entry.status = other.status;
    return entry;
}

/// Returns whether anything differed.
Result<bool> amendOutcome(Ledger &ledger, const StoredEntry &stored, Entry updated, Timestamp heardAt = now())
{
    if (updated.decision)
        noteStatusChange(toEntry(stored), updated, heardAt);
    return ledger.amend(stored, updated);
}

} // namespace

Result<std::optional<StoredEntry>> CallLog::findSame(Ledger &ledger, const ImportedCall &call,
                                                     std::int64_t mostTried)
{
    // An admin change that was made here has no identity.
    const Identities keys = identitiesOf(call);
    TW_ASSIGN(
        std::vector<EntryId> ids,
        call.entry.kind == Kind::Admin
            ? m_database.ids(
                "SELECT id FROM entries WHERE kind = 'admin' AND time = ? ORDER BY id DESC LIMIT ?",
                {call.entry.time, mostTried})
            : m_database.ids("SELECT id FROM entries WHERE identity IN (?, ?, ?) ORDER BY id DESC LIMIT ?",
                             {keys[0], keys[1], keys[2], mostTried}));
    if (ids.size() <= call.twinsBefore)
        return std::nullopt;
    // An ending tries the newest first: an earlier call just like it may have been refused, and never end.
    if (call.match != ImportedCall::Match::AfterEvent)
        std::ranges::reverse(ids);

    std::size_t twins = 0;
    for (const EntryId id : ids) {
        TW_ASSIGN(StoredEntry stored, ledger.load(id));
        if (isSameCall(toEntry(stored), call) && twins++ == call.twinsBefore)
            return stored;
    }
    return std::nullopt;
}

const CallLog::RecentMatch CallLog::hookRow{"('hook')", isHookRowOf};
const CallLog::RecentMatch CallLog::earlierReport{"('hook', 'import', 'mcp')", isEarlierReport, true};
const CallLog::RecentMatch CallLog::announcedCall{"('import')", isAnnouncementOf, true};
const CallLog::RecentMatch CallLog::startOfCall{"('hook', 'import', 'mcp')", isStartOf};

Result<std::optional<StoredEntry>> CallLog::findRecent(Ledger &ledger, const Entry &call,
                                                       const RecentMatch &match)
{
    TW_ASSIGN(
        std::vector<EntryId> ids,
        m_database.ids(std::string("SELECT id FROM entries WHERE id > (SELECT max(id) FROM entries) - ? AND "
                                   "+function = ? AND +kind = 'call' AND +source IN ")
                           + match.sources + " AND +time > ? ORDER BY id DESC LIMIT 32",
                       {mostTriedForLiveCall, call.function, call.time - OpenCalls::timeout}));
    if (match.triesOldestFirst)
        std::ranges::reverse(ids);
    for (const EntryId id : ids) {
        TW_ASSIGN(StoredEntry stored, ledger.load(id));
        if (match.fits(toEntry(stored), call))
            return stored;
    }
    return std::nullopt;
}

Result<std::optional<Entry>> CallLog::findHookRowOf(const Entry &proxied)
{
    Ledger ledger(m_store);
    TW_ASSIGN(const std::optional<StoredEntry> found, findRecent(ledger, proxied, hookRow));
    return found ? std::optional(toEntry(*found)) : std::nullopt;
}

Result<std::optional<StoredEntry>> CallLog::findUnnumbered(Ledger &ledger, const ImportedCall &call,
                                                           HookRows &rows)
{
    const Entry &entry = call.entry;
    if (const std::pair scope(entry.session.value_or(""), *call.hookTimes);
        std::exchange(rows.scope, scope) != scope) {
        rows.candidates.clear();
        TW_ASSIGN(
            const std::vector<EntryId> ids,
            m_database.ids("SELECT id FROM entries WHERE time BETWEEN ? AND ? AND session = ? AND caller = ? "
                           "AND kind = 'call' AND source <> 'import' ORDER BY time",
                           {scope.second.first, scope.second.last, scope.first, entry.caller.value_or("")}));
        TW_TRY(ledger.each(ids, [&](const StoredEntry &stored) {
            const Entry row = toEntry(stored);
            rows.candidates.emplace_back(row.id, row.function + ' ' + summarize(row));
            return Result<>();
        }));
    }
    const std::string wanted = entry.function + ' ' + summarize(entry);
    for (const auto &[id, words] : rows.candidates) {
        if (words == wanted && rows.taken.insert(id).second) {
            TW_ASSIGN(StoredEntry stored, ledger.load(id));
            return stored;
        }
    }
    return std::nullopt;
}

Result<std::optional<StoredEntry>> CallLog::findEarlierRow(const ImportedCall &call)
{
    Ledger ledger(m_store);
    std::optional<StoredEntry> earlier;
    if (call.entry.callId) {
        TW_ASSIGN(earlier, findSame(ledger, call, mostTriedForLiveCall));
    }
    if (earlier || (call.entry.source != mcpSource && call.entry.source != hookSource))
        return earlier;
    return findRecent(ledger, call.entry,
                      call.entry.source == mcpSource ? hookRow
                      : call.entry.callId            ? announcedCall
                                                     : earlierReport);
}

Result<EntryId> CallLog::recordDecision(Entry entry, std::optional<Presence::Owner> owner, bool needsOwnRow)
{
    EntryId id{};
    const bool isOpen = isUnfinished(entry.status);
    ImportedCall call{std::move(entry), ImportedCall::Match::ByContent};
    const std::int64_t identity = identitiesOf(call).front();
    TW_TRY(m_database.write([&]() -> Result<> {
        Ledger ledger(m_store);
        TW_ASSIGN(const std::optional<StoredEntry> earlier,
                  needsOwnRow ? std::nullopt : findEarlierRow(call));
        if (earlier) {
            // The new decision stands; the chain keeps the one that it replaces.
            id = earlier->id;
            const Entry before = toEntry(*earlier);
            call.entry.time = before.time;
            if (before.callId || before.source == hookSource)
                call.entry.callId = before.callId;
            // A proxy knows less of a call than the hook that saw it first, and a hook less than a history.
            const bool knowsLess = before.source == hookSource && call.entry.source != hookSource;
            for (const auto field :
                 {&Entry::caller, &Entry::session, &Entry::subagent, &Entry::cwd, &Entry::skill}) {
                if (before.*field && (knowsLess || !(call.entry.*field)))
                    call.entry.*field = before.*field;
            }
            TW_TRY(ledger.amend(*earlier, call.entry));
        } else {
            TW_ASSIGN(id, ledger.append(call.entry, identity));
        }
        return isOpen ? OpenCalls(m_store).add(id, owner) : Result<>();
    }));
    return id;
}

Result<> CallLog::recordAnswer(EntryId id, Status status, OptionalText by, std::string reason,
                               std::optional<Presence::Owner> owner)
{
    return m_database.write([&]() -> Result<> {
        Ledger ledger(m_store);
        TW_ASSIGN(const StoredEntry stored, ledger.load(id));
        Entry entry = toEntry(stored);
        entry.status = status;
        entry.answeredBy = std::move(by);
        entry.reason = std::move(reason);
        if (status != Status::Denied) {
            CountNote note = CountNote::in(entry);
            note.letThroughAt = now();
            entry.countedAs = note.text();
        }
        TW_TRY(ledger.amend(stored, entry));
        TW_TRY(OpenCalls(m_store).remove(id));
        return isUnfinished(status) ? OpenCalls(m_store).add(id, owner) : Result<>();
    });
}

Result<> CallLog::recordOutcome(EntryId id, Outcome outcome)
{
    return m_database.writeWithoutSync([&]() -> Result<> {
        Ledger ledger(m_store);
        TW_ASSIGN(const StoredEntry stored, ledger.load(id));
        Entry ending;
        std::move(outcome).applyTo(ending);
        Entry entry = filledIn(stored, ending);
        entry.status = isUnfinished(entry.status) ? Status::NoResult : entry.status;
        TW_TRY(amendOutcome(ledger, stored, std::move(entry)));
        return OpenCalls(m_store).remove(id);
    });
}

Result<> CallLog::recordEnded(Entry entry)
{
    const ImportedCall call{std::move(entry), ImportedCall::Match::AfterEvent};
    return m_database.writeWithoutSync([&]() -> Result<> {
        Ledger ledger(m_store);
        TW_ASSIGN(std::optional<StoredEntry> started, findSame(ledger, call, mostTriedForLiveCall));
        if (!started) {
            TW_ASSIGN(started, findRecent(ledger, call.entry, startOfCall));
        }
        if (started) {
            Entry ended = filledIn(*started, call.entry);
            // A wait for a person is no part of a call's duration.
            if (!ended.durationMs && ended.decision == Action::Allow && !hasEnded(toEntry(*started).status)
                && call.entry.time >= ended.time)
                ended.durationMs = (call.entry.time - ended.time).count();
            TW_TRY(amendOutcome(ledger, *started, std::move(ended), call.entry.time));
            return OpenCalls(m_store).remove(started->id);
        }
        const std::int64_t identity = identitiesOf(call).front();
        TW_TRY(ledger.append(call.entry, identity));
        return {};
    });
}

Result<bool> CallLog::addEvent(Ledger &ledger, const ImportedCall &event)
{
    TW_ASSIGN(const bool isStored, isEventStored(m_database, event));
    if (!isStored)
        TW_TRY(ledger.append(event.entry, identityOfEvent(event.entry)));
    return !isStored;
}

Result<> CallLog::recordEvent(Entry event)
{
    return complete({{std::move(event)}});
}

Result<> CallLog::complete(const std::vector<ImportedCall> &calls)
{
    return calls.empty() ? Result<>() : m_database.writeWithoutSync([&]() -> Result<> {
        Ledger ledger(m_store);
        HookRows hookRows;
        for (const ImportedCall &call : calls) {
            if (isSessionEvent(call.entry.kind)) {
                TW_TRY(addEvent(ledger, call));
                continue;
            }
            TW_ASSIGN(const std::optional<StoredEntry> same,
                      call.hookTimes ? findUnnumbered(ledger, call, hookRows)
                                     : findSame(ledger, call, mostTriedForLiveCall));
            if (same)
                TW_TRY(amendOutcome(ledger, *same, filledIn(*same, call.entry)));
        }
        return {};
    });
}

Result<> CallLog::merge(const std::vector<ImportedCall> &calls, MergeCounts &counts)
{
    std::vector<Identities> identities;
    Strings listed;
    for (const ImportedCall &call : calls)
        listed.push_back(std::to_string(identities.emplace_back(identitiesOf(call)).front()));

    MergeCounts updated = counts;
    TW_TRY(m_database.writeBatch([&]() -> Result<> {
        // Most calls are new, and one question for the whole batch shows which.
        std::unordered_set<std::int64_t> seen;
        TW_TRY(m_database.forEach("SELECT identity FROM json_each(?) CROSS JOIN entries ON identity = value",
                                  {'[' + joined(listed, ",") + ']'},
                                  [&](const SqlRow &row) { seen.insert(row.integer(0)); }));

        Ledger ledger(m_store);
        HookRows hookRows;
        for (std::size_t i = 0; i < calls.size(); ++i) {
            if (isSessionEvent(calls[i].entry.kind)) {
                TW_ASSIGN(const bool isNew, addEvent(ledger, calls[i]));
                updated.prompts += isNew && calls[i].entry.kind == Kind::Prompt ? 1 : 0;
                continue;
            }
            std::optional<StoredEntry> same;
            const std::int64_t identity = identities[i].front();
            if (!seen.insert(identity).second || calls[i].entry.kind == Kind::Admin
                || std::ranges::count(identities[i], identity) != std::ssize(identities[i])) {
                TW_ASSIGN(same, findSame(ledger, calls[i], allTried));
            }
            if (!same && calls[i].hookTimes) {
                TW_ASSIGN(same, findUnnumbered(ledger, calls[i], hookRows));
            }
            const bool isCall = calls[i].match != ImportedCall::Match::OutcomeOnly;
            if (same) {
                TW_ASSIGN(const bool changed, amendOutcome(ledger, *same, filledIn(*same, calls[i].entry)));
                updated.completed +=
                    changed && (!updated.firstAdded || same->id < *updated.firstAdded) ? 1 : 0;
                updated.unchanged += !changed && isCall ? 1 : 0;
            } else if (isCall) {
                const bool isOpen = isUnfinished(calls[i].entry.status);
                TW_ASSIGN(const EntryId id, ledger.append(calls[i].entry, identity));
                if (isOpen)
                    TW_TRY(OpenCalls(m_store).add(id, std::nullopt));
                updated.firstAdded = updated.firstAdded.value_or(id);
                ++updated.added;
            }
        }
        return {};
    }));
    counts = updated;
    return {};
}

} // namespace tw
