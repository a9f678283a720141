#include "core/agents/histories/pairingreader.h"

#include "core/agents/knownagent.h"
#include "core/agents/toolkind.h"
#include "core/agents/toolreports.h"
#include "core/json/parse.h"
#include "core/store/trail/opencalls.h"

namespace tw {

ImportedCall::Match PairingReader::matchFor(const Call &call)
{
    return ImportedCall::isProviderId(call.callId) ? ImportedCall::Match::ById
                                                   : ImportedCall::Match::ByContent;
}

std::optional<Timestamp> timeOfMilliseconds(const json::Value &since1970)
{
    const std::optional<std::int64_t> count = since1970.integer();
    return count > 0 && count < 100'000'000'000'000 ? std::optional(fromMilliseconds(*count)) : std::nullopt;
}

Result<Entry> PairingReader::entryOf(Call call, const CallTime &time)
{
    if (call.subagent.empty())
        m_heldTexts.erase(call.session);
    if (trimmed(call.function).empty())
        return invalid("a tool call has no name");
    if (!time.time)
        return invalid("a tool call has no readable timestamp");

    identifySkill(call);
    Entry entry = m_context.scrubber.entryOf(std::move(call));
    entry.time = *time.time;
    entry.timeIsApproximate = time.isApproximate ? std::optional(true) : std::nullopt;
    entry.source = importSource;
    return entry;
}

void PairingReader::applyReport(ToolReport report, Entry &entry) const
{
    // To most agents, a call that a hook has refused is one that failed.
    const std::string_view start = report.error ? firstBytes(*report.error, 300) : "";
    if (!report.exitCode
        && (contains(start, "Toolwarden: denied") || contains(start, "Toolwarden: not approved")))
        report.status = Status::Denied;
    m_context.scrubber.outcomeOf(std::move(report)).applyTo(entry);
}

Result<> PairingReader::addUnnumberedCall(Call call, const CallTime &time, const TimeSpan &span,
                                          ToolReport report)
{
    TW_ASSIGN(Entry entry, entryOf(std::move(call), time));
    applyReport(std::move(report), entry);
    m_context.sink({.entry = std::move(entry), .hookTimes = span});
    return {};
}

Result<> PairingReader::addCall(Call call, const CallTime &time, ImportedCall::Match match)
{
    TW_ASSIGN(Entry entry, entryOf(std::move(call), time));
    // An id that is used again for another call has left the earlier one without a result.
    if (const auto earlier = findWaiting(entry.callId);
        earlier != m_waiting.end() && match == ImportedCall::Match::ByContent
        && (earlier->entry.function != entry.function || earlier->entry.input != entry.input)) {
        m_context.sink(std::move(*earlier));
        m_waiting.erase(earlier);
    }
    if (!entry.callId)
        m_context.sink({std::move(entry), ImportedCall::Match::ByContent});
    else if (findWaiting(entry.callId) == m_waiting.end())
        m_waiting.push_back({std::move(entry), match});

    // A result that comes later than this is matched in the store instead.
    constexpr std::size_t maxWaiting = 64;
    if (m_waiting.size() > maxWaiting) {
        m_context.sink(std::move(m_waiting.front()));
        m_waiting.pop_front();
    }
    return {};
}

void PairingReader::addReport(std::string id, ToolReport report)
{
    if (id.empty())
        return;
    m_context.scrubber.scrub(id);
    ImportedCall call{{.callId = id}, ImportedCall::Match::OutcomeOnly};
    if (const auto waiting = findWaiting(id); waiting != m_waiting.end()) {
        call = std::move(*waiting);
        m_waiting.erase(waiting);
    }
    applyReport(std::move(report), call.entry);
    m_context.sink(std::move(call));
}

void PairingReader::addEvent(SessionEvent event, const Call &origin, const CallTime &time,
                             std::string_view text)
{
    if (!origin.subagent.empty() || !time.time
        || (event == SessionEvent::Start && !m_startedSessions.insert(origin.session).second))
        return;
    std::optional<Entry> entry = m_context.scrubber.entryOf(event, origin, text);
    if (!entry)
        return;
    entry->time = *time.time;
    entry->source = importSource;
    ImportedCall row{std::move(*entry)};
    if (time.isApproximate) {
        row.entry.timeIsApproximate = true;
        row.match = ImportedCall::Match::ByOrder;
        row.twinsBefore =
            m_untimedEvents[StringHash()(origin.session + row.entry.function + std::string(text))]++;
    }
    m_context.sink(std::move(row));
}

void PairingReader::addPrompt(const Call &origin, const json::Value &content, const CallTime &time)
{
    const KnownAgent *agent = findKnownAgent(origin.caller);
    Strings typed;
    for (const std::string_view block : textBlocksOf(content)) {
        if (std::string part = agent ? agent->typedPartOf(block) : std::string(block); !part.empty())
            typed.push_back(std::move(part));
    }
    if (typed.empty() || !origin.subagent.empty())
        return;
    releaseText(origin.session);
    addEvent(SessionEvent::Start, origin, time);
    addEvent(SessionEvent::Prompt, origin, time, joined(typed, "\n"));
}

void PairingReader::addText(const Call &origin, const json::Value &content, const CallTime &time,
                            bool endsTurn)
{
    std::string text = joined(textBlocksOf(content), "\n");
    if (!origin.subagent.empty())
        return;
    if (!text.empty())
        m_heldTexts.insert_or_assign(origin.session, HeldText{origin, std::move(text), time});
    if (endsTurn)
        releaseText(origin.session);
}

void PairingReader::releaseText(const std::string &session)
{
    if (const auto held = m_heldTexts.extract(session))
        addEvent(SessionEvent::Reply, held.mapped().origin, held.mapped().time, held.mapped().text);
}

void PairingReader::flush(bool isLive)
{
    while (!isLive && !m_heldTexts.empty())
        releaseText(std::string(m_heldTexts.begin()->first));
    for (ImportedCall call : m_waiting) {
        if (isLive && now() - call.entry.time < OpenCalls::timeout)
            call.entry.status = Status::Running;
        m_context.sink(std::move(call));
    }
}

std::deque<ImportedCall>::iterator PairingReader::findWaiting(const OptionalText &id)
{
    return std::ranges::find_if(m_waiting, [&](const ImportedCall &call) { return call.entry.callId == id; });
}

json::Value decodedArguments(const json::Value &arguments)
{
    return trimmed(arguments.text()).starts_with('{')
               ? json::parseStored(arguments.text()).value_or(arguments)
               : arguments;
}

} // namespace tw
