#include "core/sessions/sessiontext.h"

#include "core/agents/knownagent.h"
#include "core/effects/paths.h"
#include "core/platform/system.h"

namespace tw {

std::string titleOf(const SessionSummary &session)
{
    if (!session.firstPrompt)
        return session.id.empty() ? "Calls from the audit trail" : "Session " + shortened(session.id, 60);
    return shortened(std::string_view(*session.firstPrompt).substr(0, session.firstPrompt->find('\n')), 160);
}

std::string titleOfAgent(const OptionalText &agent)
{
    const KnownAgent *known = findKnownAgent(agent.value_or(""));
    return known ? known->about.title : agent.value_or("");
}

std::string_view nameOfProject(const OptionalText &folder)
{
    const std::string_view path = folder ? std::string_view(*folder) : "";
    return path.size() > 1 ? path.substr(path.find_last_of("/\\") + 1) : path;
}

std::string shortPath(const std::string &path, const OptionalText &folder)
{
    if (folder && folder->size() > 1 && path.starts_with(*folder + '/'))
        return shortened(path.substr(folder->size() + 1), 200);
    const std::string home = homeFolder();
    return shortened(home.size() > 1 && isWithin(path, home) ? '~' + path.substr(home.size()) : path, 200);
}

std::string formatLength(const SessionSummary &session)
{
    using namespace std::chrono_literals;
    const Milliseconds length = session.end - session.start;
    if (length < 1h)
        return length < 1min ? std::to_string(length / 1s) + " s" : std::to_string(length / 1min) + " min";
    return length < 48h ? std::to_string(length / 1h) + " h " + std::to_string(length % 1h / 1min) + " min"
                        : counted(length / 24h, "day");
}

std::string describeCounts(const SessionSummary &session)
{
    return (session.prompts > 0 ? counted(session.prompts, "prompt") + ", " : "")
           + counted(session.calls, "call")
           + (session.denied > 0 ? ", " + grouped(session.denied) + " denied" : "")
           + (session.errors > 0 ? ", " + counted(session.errors, "error") : "");
}

std::string describeSeverities(const std::array<std::int64_t, 3> &counts)
{
    Strings parts;
    for (const Severity severity : {Severity::High, Severity::Medium, Severity::Low}) {
        if (const std::int64_t count = counts.at(std::size_t(severity)); count > 0)
            parts.push_back(grouped(count) + ' ' + std::string(nameOf(severity)));
    }
    return joined(parts, ", ");
}

std::string describeNote(const Note &note, Zone zone)
{
    constexpr std::array verdicts{"Opened again by ", "Marked as expected by ", "Marked as an incident by "};
    return (note.finding.empty() ? "Note by " : verdicts.at(std::size_t(note.state))) + note.by + ", "
           + formatClockTime(note.time, zone) + (note.text.empty() ? "" : ": " + note.text);
}

json::Object toJson(const SessionSummary &session)
{
    return {{"session", session.id},
            {"agent", session.agent},
            {"project", session.project},
            {"start", formatTimestamp(session.start)},
            {"end", formatTimestamp(session.end)},
            {"calls", session.calls},
            {"prompts", session.prompts},
            {"denied", session.denied},
            {"errors", session.errors},
            {"findings", session.findings},
            {"first_prompt", session.firstPrompt}};
}

json::Object toJson(const Finding &finding)
{
    json::Array rows;
    std::ranges::transform(finding.rows, std::back_inserter(rows), number<EntryId>);
    const Note review = finding.review.value_or(Note());
    return {{"id", finding.id},
            {"kind", finding.kind},
            {"severity", nameOf(finding.severity)},
            {"session", finding.session},
            {"rows", std::move(rows)},
            {"summary", finding.summary},
            {"state", nameOf(finding.state())},
            {"time", formatTimestamp(finding.time)},
            {"agent", finding.agent},
            {"project", finding.project},
            {"policy", known(finding.policy)},
            {"reviewed_by", known(review.by)},
            {"note", known(review.text)}};
}

} // namespace tw
