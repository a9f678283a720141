#include "core/store/trail/callidentity.h"

#include "core/audit/entryformat.h"

#include <xxhash.h>

namespace tw {
namespace {

using Match = ImportedCall::Match;

/// An id such as "1" or "call_0" restarts, so it holds only within its session.
bool hasTinyId(const Entry &entry)
{
    constexpr std::size_t shortestUniqueId = 7;
    return entry.callId && entry.callId->size() < shortestUniqueId;
}

bool hasRestartingId(const ImportedCall &call)
{
    return hasTinyId(call.entry) && (call.match == Match::ByContent || call.match == Match::AfterEvent);
}

bool isKnownById(const ImportedCall &call)
{
    return call.entry.callId && (call.entry.session || !hasRestartingId(call));
}

bool hasProviderId(const Entry &entry)
{
    return entry.callId && ImportedCall::isProviderId(*entry.callId);
}

bool hasMadeUpId(const Entry &entry)
{
    return entry.callId && contains(*entry.callId, ImportedCall::madeUpIdMark);
}

std::uint64_t hashOf(std::string_view text, std::uint64_t seed = 0)
{
    return XXH3_64bits_withSeed(text.data(), text.size(), seed);
}

std::int64_t identityOfText(std::string_view text, std::uint64_t scope = 0)
{
    return -std::int64_t(hashOf(text, scope) >> 17) - 1;
}

template<class T>
bool agree(const std::optional<T> &a, const std::optional<T> &b)
{
    return !a || !b || a == b;
}

bool outcomesAgree(const Entry &a, const Entry &b)
{
    return (a.status == b.status || !hasEnded(a.status) || !hasEnded(b.status)) && agree(a.result, b.result)
           && agree(a.error, b.error) && agree(a.exitCode, b.exitCode);
}

/// A stored row, and a call that has arrived under one of its keys.
struct Pair {
    const Entry &stored;
    const Entry &entry;
    const ImportedCall &call;

    bool same(auto field) const { return stored.*field == entry.*field; }
    bool agreeOn(auto field) const { return agree(stored.*field, entry.*field); }
    bool areFrom(std::string_view storedSource, std::string_view source) const
    {
        return stored.source == storedSource && entry.source == source;
    }

    /// For a hook that is given no id. A history may split an MCP tool's name in another place.
    bool fitHookRow() const
    {
        return stored.source == hookSource && same(&Entry::caller) && same(&Entry::session)
               && same(&Entry::input) && (same(&Entry::function) || (stored.target && entry.target));
    }

    /// A history's time is that of the call's end, and a hook's that of its start.
    bool areCloseInTime() const
    {
        return stored.time <= entry.time + std::chrono::seconds(10)
               && stored.time > entry.time - std::chrono::hours(1);
    }

    /// One agent's hook and history may name the tool, and give its arguments, differently.
    bool areHookAndHistory() const
    {
        const bool isAlike = same(&Entry::session) && same(&Entry::targetTags) && agreeOn(&Entry::exitCode)
                             && (!same(&Entry::function) || same(&Entry::input));
        return isKnownById(call) && (areFrom(hookSource, importSource) || areFrom(importSource, hookSource))
               && same(&Entry::caller) && (hasProviderId(entry) || isAlike);
    }

    /// Under an id that is a counter, a call that has ended is followed by another. A denied one may be
    /// retried.
    bool isNextUnderCounter() const
    {
        const bool hasRun = stored.status == Status::Ok || stored.status == Status::Error;
        const bool isRetry = stored.status == Status::Denied && entry.decision;
        return !hasProviderId(entry) && !isRetry
               && (!outcomesAgree(stored, entry) || (hasRun && entry.decision && !same(&Entry::time)));
    }

    /// A resumed history repeats a call under another session, but two decisions there are two calls.
    bool sessionsMustAgree() const
    {
        const bool bothDecided = stored.decision && entry.decision;
        return hasProviderId(entry) ? bothDecided && same(&Entry::source)
                                    : bothDecided || hasRestartingId(call) || !same(&Entry::time);
    }
};

} // namespace

Identities identitiesOf(const ImportedCall &call)
{
    const Entry &entry = call.entry;
    const std::uint64_t session = hashOf(entry.session.value_or(""));
    const std::string_view input = entry.input ? std::string_view(entry.input->text) : "";
    const bool mayBeHooks = entry.source == hookSource || call.match == Match::ByIdOrHook;

    std::int64_t own = 0;
    if (isKnownById(call)) {
        own = identityOfText(*entry.callId, hasRestartingId(call) ? session : 0);
    } else if (mayBeHooks) {
        own = identityOfText(input, ~session);
    } else {
        // Led by the time, these keys arrive in order and keep the index's writes on one page.
        const std::uint64_t content = hashOf(input, hashOf(entry.function, session));
        own = std::int64_t((std::uint64_t(toMilliseconds(entry.time)) << 16 | (content & 0xFFFF))
                           & ~(1ULL << 63));
    }
    return {own, hasTinyId(entry) ? identityOfText(*entry.callId, hasRestartingId(call) ? 0 : session) : own,
            mayBeHooks ? identityOfText(input, ~session) : own};
}

bool isHookRowOf(const Entry &stored, const Entry &proxied)
{
    const bool haveIds =
        hasProviderId(stored) && hasProviderId(proxied) && !contains(*proxied.callId, "@mcp-");
    const auto argumentsOf = [](const Entry &each) {
        return each.input ? std::string_view(each.input->text) : "{}";
    };
    return stored.source == hookSource && stored.target && isUnfinished(stored.status)
           && agree(stored.caller, proxied.caller) && argumentsOf(stored) == argumentsOf(proxied)
           && (!haveIds || stored.callId == proxied.callId);
}

bool isEarlierReport(const Entry &stored, const Entry &call)
{
    if (call.source != hookSource || !call.session || stored.caller != call.caller
        || stored.session != call.session || stored.input != call.input)
        return false;
    if (stored.source != importSource)
        return stored.time == call.time && stored.status == call.status;
    // A history's time is that of the call's end, or of a moment before its hook.
    return !stored.decision
           && (!hasEnded(stored.status) || stored.time >= call.time - std::chrono::seconds(1));
}

bool isAnnouncementOf(const Entry &stored, const Entry &call)
{
    return hasMadeUpId(stored) && !stored.decision && stored.status == Status::NoResult
           && stored.caller == call.caller && stored.session == call.session
           && summarize(stored) == summarize(call);
}

bool isStartOf(const Entry &stored, const Entry &ending)
{
    return (!stored.callId || !ending.callId || hasMadeUpId(stored)) && stored.caller == ending.caller
           && stored.session == ending.session && stored.input == ending.input && stored.decision
           && stored.status != Status::Denied && (!hasEnded(stored.status) || !stored.durationMs);
}

/// The first rule that applies gives the answer.
bool isSameCall(const Entry &stored, const ImportedCall &call)
{
    const Entry &entry = call.entry;
    const Pair pair{stored, entry, call};
    if (!pair.same(&Entry::kind))
        return false;

    // 1. An ending without an id belongs to a hook's row that is still open.
    if (call.match == Match::AfterEvent && !entry.callId)
        return pair.fitHookRow() && !hasEnded(stored.status);
    // 2. A history's call may be a hook's row without an id, unless that succeeded and this did not.
    if (call.match == Match::ByIdOrHook && !stored.callId)
        return pair.fitHookRow() && pair.areCloseInTime()
               && (stored.status != Status::Ok || entry.status == Status::Ok);
    // 3. An exported hook's row may have been given its id since.
    if (entry.source == hookSource && !entry.callId && stored.callId)
        return pair.fitHookRow() && pair.same(&Entry::time);
    // 4. Otherwise the ids must be equal.
    if (!pair.same(&Entry::callId))
        return false;
    // 5. An ending goes by its id alone, since another hook may have changed the arguments.
    if (call.match == Match::AfterEvent)
        return pair.agreeOn(&Entry::caller) && (hasProviderId(entry) || pair.same(&Entry::session));
    // 6. So does a call whose id is never reused, or that one agent told of twice.
    if (call.match != Match::ByContent || pair.areHookAndHistory())
        return true;
    // 7. A hook and the proxy spell a server's name differently, so the tool is not compared.
    if (hasProviderId(entry) && pair.areFrom(hookSource, "mcp"))
        return pair.agreeOn(&Entry::caller) && pair.agreeOn(&Entry::input);
    // 8. Any other must be the same caller's call to the same tool.
    if (pair.isNextUnderCounter() || !pair.same(&Entry::function) || !pair.agreeOn(&Entry::caller)
        || !pair.agreeOn(&Entry::target))
        return false;
    // 9. With a usable id the arguments must agree; without one, the time and the outcome too.
    if (isKnownById(call))
        return pair.agreeOn(&Entry::input) && (!pair.sessionsMustAgree() || pair.agreeOn(&Entry::session));
    return pair.same(&Entry::input) && pair.same(&Entry::time) && pair.same(&Entry::session)
           && outcomesAgree(stored, entry);
}

} // namespace tw
