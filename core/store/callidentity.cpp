#include "core/store/callidentity.h"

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

/// For a hook that is given no id. A history may split an MCP tool's name in another place.
bool isSameHookCall(const Entry &stored, const Entry &entry)
{
    return stored.source == hookSource && stored.caller == entry.caller && stored.session == entry.session
           && stored.input == entry.input
           && (stored.function == entry.function || (stored.target && entry.target));
}

bool isSameByContent(const Entry &stored, const ImportedCall &call)
{
    const Entry &entry = call.entry;
    // One agent's hook and history may name the tool, and give its arguments, differently.
    if (isKnownById(call) && (stored.source == hookSource) != (entry.source == hookSource)
        && (stored.source == importSource || entry.source == importSource) && stored.caller == entry.caller
        && (hasProviderId(entry)
            || (stored.session == entry.session && stored.targetTags == entry.targetTags
                && agree(stored.exitCode, entry.exitCode)
                && (stored.function != entry.function || stored.input == entry.input))))
        return true;
    // A hook knows an MCP server's name only with underscores for other characters.
    if (hasProviderId(entry) && stored.source == hookSource && entry.source == "mcp")
        return agree(stored.caller, entry.caller) && agree(stored.input, entry.input);
    // Under a counter, a call that has had its own ending is followed by another.
    const bool hasRun = stored.status == Status::Ok || stored.status == Status::Error;
    if (!hasProviderId(entry)
        && (!outcomesAgree(stored, entry) || (hasRun && entry.decision && stored.time != entry.time))
        && !(stored.status == Status::Denied && entry.decision))
        return false;

    if (stored.function != entry.function || !agree(stored.caller, entry.caller)
        || !agree(stored.target, entry.target))
        return false;
    if (!isKnownById(call))
        return stored.input == entry.input && stored.time == entry.time && stored.session == entry.session
               && outcomesAgree(stored, entry);
    // A resumed history repeats a call under another session, but two decisions there are two calls.
    const bool sessionsMatter =
        !hasProviderId(entry)
            ? hasRestartingId(call) || stored.time != entry.time || (stored.decision && entry.decision)
            : stored.decision && entry.decision && stored.source == entry.source;
    return agree(stored.input, entry.input) && (!sessionsMatter || agree(stored.session, entry.session));
}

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

bool isSameCall(const Entry &stored, const ImportedCall &call)
{
    const Entry &entry = call.entry;
    if (stored.kind != entry.kind)
        return false;
    if (call.match == Match::AfterEvent && !entry.callId)
        return isSameHookCall(stored, entry) && !hasEnded(stored.status);
    if (call.match == Match::ByIdOrHook && !stored.callId)
        return isSameHookCall(stored, entry) && stored.time <= entry.time + std::chrono::seconds(10)
               && stored.time > entry.time - std::chrono::hours(1)
               && !(stored.status == Status::Ok && entry.status != Status::Ok);
    // An export of a hook's row from before a history gave it its id.
    if (entry.source == hookSource && !entry.callId && stored.callId)
        return isSameHookCall(stored, entry) && stored.time == entry.time;
    if (stored.callId != entry.callId)
        return false;
    // Another hook may have changed the arguments since they were decided.
    if (call.match == Match::AfterEvent)
        return agree(stored.caller, entry.caller)
               && (hasProviderId(entry) || stored.session == entry.session);
    return call.match != Match::ByContent || isSameByContent(stored, call);
}

} // namespace tw
