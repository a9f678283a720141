#include "core/sessions/story.h"

#include "core/agents/knownagent.h"
#include "core/audit/entryeffects.h"
#include "core/audit/entryformat.h"
#include "core/audit/sessionevent.h"
#include "core/sessions/sessiontext.h"

#include <set>

namespace tw {
namespace {

std::string filesOfPatch(const Entry &call)
{
    Strings names;
    for (const std::string &path : valuesIn(effectsOf(call), "path"))
        names.push_back(shortPath(path, call.cwd));
    return shortened(joined(names, ", "), 300);
}

std::string textOfStep(const Entry &row)
{
    if (row.kind == Kind::Prompt || row.kind == Kind::Reply)
        return shortened(textOfEvent(row), 1000);
    if (row.kind != Kind::Session) {
        const std::string summary = summarize(row);
        return summary.starts_with("*** Begin Patch") ? filesOfPatch(row) : summary;
    }
    const std::string reason = textOfEvent(row);
    if (row.function == nameOf(SessionEvent::End))
        return "Session ended";
    return reason == "resume" ? "Session resumed" : "Session started";
}

/// "12 calls: 7 Read, 3 Edit, 2 Bash"
std::string describeRun(const Strings &tools)
{
    std::map<std::string, std::int64_t> counts;
    for (const std::string &tool : tools)
        ++counts[tool];
    std::vector<std::pair<std::string, std::int64_t>> sorted(counts.begin(), counts.end());
    std::ranges::stable_sort(sorted, std::greater(), &std::pair<std::string, std::int64_t>::second);
    Strings parts;
    for (const auto &[tool, count] : sorted)
        parts.push_back(grouped(count) + ' ' + tool);
    return counted(std::ssize(tools), "call") + ": " + shortened(joined(parts, ", "), 200);
}

} // namespace

int Story::stepOf(EntryId row) const
{
    const auto found = std::ranges::find(steps, row, &StoryStep::row);
    return found == steps.end() || row == EntryId() ? -1 : int(found - steps.begin());
}

void StoryBuilder::add(const Entry &row)
{
    const KnownAgent *agent = findKnownAgent(row.caller.value_or(""));
    m_bySubagent[row.subagent.value_or("")].push_back(m_rows.size());
    m_rows.push_back({{.row = row.id,
                       .kind = row.kind,
                       .time = row.time,
                       .status = row.status,
                       .durationMs = row.durationMs,
                       .tool = row.kind == Kind::Call || row.kind == Kind::Admin ? toolNameOf(row) : "",
                       .text = textOfStep(row)},
                      row.subagent.value_or(""),
                      row.callId.value_or(""),
                      agent && std::ranges::count(agent->about.subagentTools, row.function) > 0});
}

/// A subagent belongs to the call that names it. Failing that, calls and subagents pair off in order.
void StoryBuilder::placeSubagents(const ResultLoader &resultOf)
{
    std::map<std::size_t, std::string> unplaced; // By their first rows.
    for (const auto &[subagent, rows] : m_bySubagent) {
        if (!subagent.empty())
            unplaced.emplace(rows.front(), subagent);
    }
    std::set<std::size_t> unused;
    for (std::size_t i = 0; i < m_rows.size() && !unplaced.empty(); ++i) {
        if (!m_rows[i].startsSubagent || m_rows[i].step.status == Status::Denied)
            continue;
        const std::string result = resultOf(m_rows[i].step.row);
        const auto named = std::ranges::find_if(unplaced, [&](const auto &each) {
            return each.second != m_rows[i].subagent
                   && (each.second == m_rows[i].callId || contains(result, each.second));
        });
        if (named != unplaced.end())
            m_startedBy.emplace(i, unplaced.extract(named).mapped());
        else
            unused.insert(i);
    }
    for (const auto &[first, subagent] : unplaced) {
        // Of calls that were made together the first goes first, and some histories time a call by its end.
        auto call = unused.lower_bound(first);
        if (call != unused.begin())
            --call;
        while (call != unused.begin() && *std::prev(call) + 1 == *call)
            --call;
        if (call != unused.end() && m_rows[*call].subagent != subagent)
            m_startedBy.emplace(unused.extract(call).value(), subagent);
        else
            m_bySubagent[""].push_back(first);
    }
    std::ranges::sort(m_bySubagent[""]);
}

bool StoryBuilder::isQuiet(std::size_t row) const
{
    const StoryStep &step = m_rows[row].step;
    return step.kind == Kind::Call && !step.standsOut() && !isUnfinished(step.status) && !step.hasNote
           && !m_startedBy.contains(row);
}

int StoryBuilder::append(Story &story, StoryStep step, int parent) const
{
    const int index = int(story.steps.size());
    std::vector<int> &siblings = parent < 0 ? story.top : story.steps[parent].children;
    step.parent = parent;
    step.place = int(siblings.size());
    siblings.push_back(index);
    story.steps.push_back(std::move(step));
    return index;
}

void StoryBuilder::appendRows(Story &story, const Rows &rows, int parent, int depth)
{
    constexpr std::ptrdiff_t shortestRun = 3;
    constexpr int deepest = 20;
    const auto appendSubagent = [&](const std::string &name, int under) {
        if (const auto own = m_bySubagent.extract(name))
            appendRows(story, own.mapped(), under, depth + 1);
    };
    for (auto at = rows.begin(); at != rows.end();) {
        const Row &row = m_rows[*at];
        const auto isForeign = [&](std::size_t each) { return depth == 0 && !m_rows[each].subagent.empty(); };
        const auto end =
            std::find_if(at, rows.end(), [&](std::size_t each) { return !isQuiet(each) || isForeign(each); });
        if (isForeign(*at)) {
            const StoryStep heading{
                .type = StoryStep::Type::Subagent, .time = row.step.time, .text = "Subagent " + row.subagent};
            appendSubagent(row.subagent, append(story, heading, parent));
            ++at;
        } else if (end - at >= shortestRun) {
            Strings tools;
            std::transform(at, end, std::back_inserter(tools),
                           [&](std::size_t each) { return m_rows[each].step.tool; });
            const int run = append(
                story, {.type = StoryStep::Type::QuietRun, .time = row.step.time, .text = describeRun(tools)},
                parent);
            for (; at != end; ++at)
                append(story, m_rows[*at].step, run);
        } else {
            const int call = append(story, row.step, parent);
            if (const auto started = m_startedBy.find(*at++); started != m_startedBy.end() && depth < deepest)
                appendSubagent(started->second, call);
        }
    }
}

Story StoryBuilder::finish(Story story, const ResultLoader &resultOf) &&
{
    std::map<EntryId, Severity> severities;
    for (const Finding &finding : story.findings) {
        for (const EntryId row :
             finding.state() == ReviewState::Expected ? std::vector<EntryId>() : finding.rows)
            severities[row] = std::max(severities[row], finding.severity);
    }
    for (Row &row : m_rows) {
        if (const auto found = severities.find(row.step.row); found != severities.end())
            row.step.severity = found->second;
        row.step.hasNote = std::ranges::count(story.notes, row.step.row, &Note::row) > 0;
    }
    placeSubagents(resultOf);
    appendRows(story, m_bySubagent.extract("").mapped(), -1, 0);
    // Subagents that name each other are reached from nowhere, and no row may be left out.
    while (!m_bySubagent.empty())
        appendRows(story, {m_bySubagent.begin()->second.front()}, -1, 0);
    return story;
}

} // namespace tw
