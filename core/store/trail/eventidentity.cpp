#include "core/store/trail/eventidentity.h"

#include "core/audit/sessionevent.h"
#include "core/store/sql/database.h"

#include <xxhash.h>

using namespace std::chrono_literals;

namespace tw {
namespace {

/// Another event of the same session, set against the one that has arrived.
struct StoredEvent {
    std::string function;
    Timestamp time;
    bool hasSameSource = false;
    bool hasSameText = false;
    bool isApproximate = false;
};

Result<std::vector<StoredEvent>> eventsAround(Database &database, const ImportedCall &event)
{
    const Entry &entry = event.entry;
    const bool anyTimeFits =
        event.match == ImportedCall::Match::ByOrder
        || (entry.source == importSource && entry.function == nameOf(SessionEvent::Start));
    const TimeSpan near = anyTimeFits ? TimeSpan() : TimeSpan{entry.time - 15min, entry.time + 15min};
    std::vector<StoredEvent> events;
    TW_TRY(database.forEach(
        "SELECT function, time, source = ?, input IS ?, time_is_approximate IS TRUE FROM entries INDEXED BY "
        "entries_by_identity WHERE identity = ? AND time BETWEEN ? AND ? AND session IS ? AND caller IS ?",
        {entry.source, entry.input ? SqlValue(entry.input->text) : SqlValue(), identityOfEvent(entry),
         near.first, near.last, entry.session ? SqlValue(*entry.session) : SqlValue(),
         entry.caller ? SqlValue(*entry.caller) : SqlValue()},
        [&](const SqlRow &row) {
            events.push_back({row.text(0), fromMilliseconds(row.integer(1)), row.integer(2) != 0,
                              row.integer(3) != 0, row.integer(4) != 0});
        }));
    return events;
}

bool areInOneTurn(Timestamp a, Timestamp b, const std::vector<StoredEvent> &events)
{
    return std::ranges::none_of(events, [&](const StoredEvent &each) {
        return each.function == nameOf(SessionEvent::Prompt) && each.time > std::min(a, b)
               && each.time <= std::max(a, b);
    });
}

/// The first rule that applies gives the answer.
bool isSameEvent(const StoredEvent &stored, const ImportedCall &event, const std::vector<StoredEvent> &events)
{
    const Entry &entry = event.entry;
    const Milliseconds apart = std::chrono::abs(stored.time - entry.time);
    if (stored.function != entry.function)
        return false;
    // 1. A history tells of one start, however often its session was resumed.
    if (entry.source == importSource && entry.function == nameOf(SessionEvent::Start))
        return true;
    // 2. Without a time to go by, the text must do.
    if (event.match == ImportedCall::Match::ByOrder || (stored.isApproximate && !stored.hasSameSource))
        return stored.hasSameText;
    // 3. A history is read again, or an event has come to two hooks at once.
    if (stored.hasSameSource)
        return stored.hasSameText && apart <= (entry.source == hookSource ? 500ms : 0ms);
    // 4. A hook and a history may each give another part of a reply, and a turn has one.
    if (entry.kind == Kind::Reply)
        return areInOneTurn(stored.time, entry.time, events);
    // 5. They may also spell a prompt differently, or time it from when it was queued.
    return apart <= (stored.hasSameText || entry.kind == Kind::Session ? 2min : 500ms);
}

} // namespace

std::int64_t identityOfEvent(const Entry &event)
{
    const std::string session = event.session.value_or("");
    return firstEventIdentity + std::int64_t(XXH3_64bits(session.data(), session.size()) >> 17);
}

Result<bool> isEventStored(Database &database, const ImportedCall &event)
{
    const Entry &entry = event.entry;
    TW_ASSIGN(const std::vector<StoredEvent> events, eventsAround(database, event));
    const auto isSame = [&](const StoredEvent &each) { return isSameEvent(each, event, events); };
    if (std::size_t(std::ranges::count_if(events, isSame)) > event.twinsBefore)
        return true;
    if (!entry.callId)
        return false;
    // A session that is forked or resumed starts with a copy of the old one's history, whose calls stay with
    // the old one too.
    TW_ASSIGN(
        const auto original,
        database.integer("SELECT id FROM entries INDEXED BY entries_by_time WHERE time = ? AND kind = ? "
                         "AND call_id = ? AND input IS ? LIMIT 1",
                         {entry.time, nameOf(entry.kind), *entry.callId,
                          entry.input ? SqlValue(entry.input->text) : SqlValue()}));
    return original.has_value();
}

Result<OptionalText> promptBefore(Store &store, const Entry &call)
{
    OptionalText prompt;
    TW_TRY(databaseOf(store).forEach(
        "SELECT input FROM entries INDEXED BY entries_by_identity WHERE identity = ? AND kind = 'prompt' AND "
        "session = ? AND time <= ? ORDER BY time DESC LIMIT 1",
        {identityOfEvent(call), call.session.value_or(""), call.time}, [&](const SqlRow &row) {
            prompt = known(textOfEvent({.kind = Kind::Prompt, .input = row.json(0)}));
        }));
    return prompt;
}

} // namespace tw
