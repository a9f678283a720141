#include "core/store/calllog.h"

#include "core/store/opencalls.h"

#include <xxhash.h>

#include <unordered_set>

namespace tw {
namespace {

/// An id such as "1" or "call_0" restarts, so it holds only within its session.
bool hasRestartingId(const ImportedCall &call)
{
    constexpr std::size_t shortestUniqueId = 7;
    return call.match == ImportedCall::Match::ByContent && call.entry.callId
           && call.entry.callId->size() < shortestUniqueId;
}

bool isKnownById(const ImportedCall &call)
{
    return call.entry.callId && (call.entry.session || !hasRestartingId(call));
}

std::uint64_t hashOf(std::string_view text, std::uint64_t seed = 0)
{
    return XXH3_64bits_withSeed(text.data(), text.size(), seed);
}

std::int64_t identityOfId(std::string_view id, std::uint64_t scope = 0)
{
    return -std::int64_t(hashOf(id, scope) >> 17) - 1;
}

/// A short key under which to look for the same call; the row itself has the last word.
/// It is stored, so the formula is part of the store format.
std::int64_t identityOf(const ImportedCall &call)
{
    const Entry &entry = call.entry;
    const std::uint64_t session = hashOf(entry.session.value_or(""));
    if (isKnownById(call))
        return identityOfId(*entry.callId, hasRestartingId(call) ? session : 0);
    // Led by the time, these keys arrive in order and keep the index's writes on one page.
    const std::uint64_t content =
        hashOf(entry.input ? entry.input->text : "", hashOf(entry.function, session));
    return std::int64_t((std::uint64_t(toMilliseconds(entry.time)) << 16 | (content & 0xFFFF))
                        & ~(1ULL << 63));
}

template<class T>
bool agree(const std::optional<T> &a, const std::optional<T> &b)
{
    return !a || !b || a == b;
}

bool outcomesAgree(const Entry &a, const Entry &b)
{
    const auto ending = [](const Entry &entry) {
        return isUnfinished(entry.status) || entry.status == Status::NoResult ? std::nullopt
                                                                              : std::optional(entry.status);
    };
    return agree(ending(a), ending(b)) && agree(a.result, b.result) && agree(a.error, b.error)
           && agree(a.exitCode, b.exitCode);
}

/// Doubt keeps two rows: a merge would hide one call behind another.
bool isSameCall(const Entry &stored, const ImportedCall &call)
{
    const Entry &entry = call.entry;
    if (stored.kind != entry.kind || stored.callId != entry.callId)
        return false;
    if (call.match != ImportedCall::Match::ByContent)
        return true;
    if (stored.function != entry.function || !agree(stored.caller, entry.caller)
        || !agree(stored.target, entry.target))
        return false;
    if (!isKnownById(call))
        return stored.input == entry.input && stored.time == entry.time && stored.session == entry.session
               && outcomesAgree(stored, entry);
    // A resumed history repeats a call under another session, but two decisions there are two calls.
    const bool sessionsMatter = hasRestartingId(call) || (stored.decision && entry.decision);
    return agree(stored.input, entry.input) && (!sessionsMatter || agree(stored.session, entry.session));
}

/// `stored` with each unknown field taken from `other`.
Entry filledIn(const StoredEntry &stored, Entry other)
{
    const Status otherStatus = other.status;
    Cells cells = stored.cells;
    Cells offered = toCells(std::move(other));
    for (std::size_t i = 0; i < cells.size(); ++i) {
        if (std::holds_alternative<std::monostate>(cells[i]))
            cells[i] = std::move(offered[i]);
    }
    Entry entry = fromCells(stored.id, std::move(cells));
    if ((entry.status == Status::NoResult || isUnfinished(entry.status)) && otherStatus != Status::NoResult)
        entry.status = otherStatus;
    return entry;
}

} // namespace

Result<std::optional<StoredEntry>> CallLog::findSame(Ledger &ledger, const ImportedCall &call,
                                                     std::int64_t identity)
{
    std::vector<EntryId> ids;
    const auto collect = [&](const SqlRow &row) {
        ids.push_back(EntryId(row.integer(0)));
        return Result<>();
    };
    // An admin change that was made here has no identity, and a short id may be stored as a provider's.
    if (call.entry.kind == Kind::Admin)
        TW_TRY(m_database.each("SELECT id FROM entries WHERE kind = 'admin' AND time = ? ORDER BY id",
                               {call.entry.time}, collect));
    else
        TW_TRY(m_database.each(
            "SELECT id FROM entries WHERE identity IN (?, ?) ORDER BY id",
            {identity, hasRestartingId(call) ? identityOfId(*call.entry.callId) : identity}, collect));
    if (ids.size() <= call.twinsBefore)
        return std::nullopt;

    std::size_t twins = 0;
    for (const EntryId id : ids) {
        TW_ASSIGN(StoredEntry stored, ledger.load(id));
        if (isSameCall(toEntry(stored), call) && twins++ == call.twinsBefore)
            return stored;
    }
    return std::nullopt;
}

Result<EntryId> CallLog::recordDecision(Entry entry, std::optional<Presence::Owner> owner)
{
    EntryId id{};
    const bool isOpen = isUnfinished(entry.status);
    ImportedCall call{std::move(entry), ImportedCall::Match::ByContent};
    const std::int64_t identity = identityOf(call);
    TW_TRY(m_database.write([&]() -> Result<> {
        Ledger ledger(m_database);
        std::optional<StoredEntry> earlier;
        if (isKnownById(call)) {
            TW_ASSIGN(earlier, findSame(ledger, call, identity));
        }
        if (earlier) {
            // The new decision stands; the chain keeps the one that it replaces.
            id = earlier->id;
            call.entry.time = toEntry(*earlier).time;
            TW_TRY(ledger.amend(*earlier, std::move(call.entry)));
        } else {
            TW_ASSIGN(id, ledger.append(std::move(call.entry), identity));
        }
        return isOpen ? OpenCalls(m_store).add(id, owner) : Result<>();
    }));
    return id;
}

Result<> CallLog::recordOutcome(EntryId id, Outcome outcome)
{
    return m_database.write([&]() -> Result<> {
        Ledger ledger(m_database);
        TW_ASSIGN(const StoredEntry stored, ledger.load(id));
        TW_TRY(ledger.amend(stored, filledIn(stored, {.status = outcome.status,
                                                      .exitCode = outcome.exitCode,
                                                      .durationMs = outcome.durationMs,
                                                      .result = std::move(outcome.result),
                                                      .error = std::move(outcome.error)})));
        return OpenCalls(m_store).remove(id);
    });
}

Result<> CallLog::merge(std::vector<ImportedCall> calls, MergeCounts &counts)
{
    std::vector<std::int64_t> identities;
    Strings listed;
    for (const ImportedCall &call : calls)
        listed.push_back(std::to_string(identities.emplace_back(identityOf(call))));

    MergeCounts updated = counts;
    TW_TRY(m_database.write([&]() -> Result<> {
        // Most calls are new, and one question for the whole batch shows which.
        std::unordered_set<std::int64_t> seen;
        TW_TRY(m_database.each("SELECT identity FROM json_each(?) CROSS JOIN entries ON identity = value",
                               {'[' + joined(listed, ",") + ']'}, [&](const SqlRow &row) {
                                   seen.insert(row.integer(0));
                                   return Result<>();
                               }));

        Ledger ledger(m_database);
        for (std::size_t i = 0; i < calls.size(); ++i) {
            std::optional<StoredEntry> same;
            if (!seen.insert(identities[i]).second || calls[i].entry.kind == Kind::Admin
                || hasRestartingId(calls[i])) {
                TW_ASSIGN(same, findSame(ledger, calls[i], identities[i]));
            }
            const bool isCall = calls[i].match != ImportedCall::Match::OutcomeOnly;
            if (same) {
                TW_ASSIGN(const bool changed,
                          ledger.amend(*same, filledIn(*same, std::move(calls[i].entry))));
                updated.completed +=
                    changed && (!updated.firstAdded || same->id < *updated.firstAdded) ? 1 : 0;
                updated.unchanged += !changed && isCall ? 1 : 0;
            } else if (isCall) {
                TW_ASSIGN(const EntryId id, ledger.append(std::move(calls[i].entry), identities[i]));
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
