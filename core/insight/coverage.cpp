#include "core/insight/coverage.h"

#include "core/agents/histories/historyfile.h"
#include "core/agents/histories/importer.h"
#include "core/store/search/auditsearch.h"

namespace tw {
namespace {

/// An agent may write a call to its history just before it runs the hook.
constexpr std::chrono::seconds hookStartAllowance(10);

/// From each connect to the next disconnect. A hook that was set up by hand counts from its first call.
Result<std::vector<TimeSpan>> connectedTimes(AuditSearch &search, std::string_view agent)
{
    std::vector<std::pair<Timestamp, bool>> events;
    const auto note = [&](const Entry &entry) {
        if (entry.kind == Kind::Call || entry.function.starts_with("hook."))
            events.emplace_back(entry.time, entry.function != "hook.disconnect" || entry.kind == Kind::Call);
        return Result<>();
    };
    TW_TRY(search.eachMatch(
        Query().require(queryField("source"), hookSource).require(queryField("agent"), agent),
        {.limit = 1, .order = Order::OldestFirst}, note));
    TW_TRY(search.eachMatch(
        Query().require(queryField("kind"), nameOf(Kind::Admin)).require(queryField("target"), agent),
        {.order = Order::OldestFirst}, note));
    std::ranges::stable_sort(events, {}, &std::pair<Timestamp, bool>::first);

    std::vector<TimeSpan> spans;
    for (const auto &[time, connects] : events) {
        const bool isConnected = !spans.empty() && spans.back().last == Timestamp::max();
        if (connects && !isConnected)
            spans.push_back({.first = time});
        else if (!connects && isConnected)
            spans.back().last = time;
    }
    return spans;
}

Result<> catchUpWithHistory(Store &store, Coverage &coverage)
{
    Strings changed;
    for (const std::string &path : coverage.agent->historyPaths()) {
        if (!fileExists(path))
            continue;
        const Result<std::vector<FoundHistory>> found = findHistories(path).within(path);
        if (!found)
            coverage.unread.push_back(found.error().message);
        for (const FoundHistory &file : found.value_or(std::vector<FoundHistory>())) {
            coverage.hasHistory = true;
            // File times are coarser than the clock.
            if (file.modified >= coverage.since - std::chrono::seconds(2))
                changed.push_back(file.path);
        }
    }
    if (changed.empty())
        return {};
    TW_ASSIGN(const ImportReport report, importHistories(store, changed));
    // Agents keep other files beside their histories, so a refusal matters only if nothing could be read.
    const Strings &notes = report.files == 0 ? report.refusals : report.brokenLineNotes;
    coverage.unread.insert(coverage.unread.end(), notes.begin(), notes.end());
    return {};
}

} // namespace

std::string Coverage::describe(Zone zone) const
{
    const std::string all = counted(calls, "call") + " since " + formatClockTime(since, zone);
    if (!undecided.empty())
        return grouped(std::ssize(undecided)) + " of " + all + (undecided.size() == 1 ? " has" : " have")
               + " no decision on record.";
    if (!unread.empty())
        return all + ", but part of the history cannot be read: " + unread.front() + '.';
    if (!hasHistory)
        return all + ", and no history in its usual place to compare with.";
    return all + (calls == 0 ? "." : ", each with a decision.");
}

Result<std::vector<Coverage>> measureCoverage(Store &store, std::span<const CodingAgent *const> wanted,
                                              const TimeSpan &period)
{
    AuditSearch search(store);
    std::vector<Coverage> agents;
    for (const CodingAgent *agent : wanted) {
        TW_ASSIGN(const std::vector<TimeSpan> spans, connectedTimes(search, agent->about.id));
        if (spans.empty())
            continue;
        Coverage &coverage =
            agents.emplace_back(Coverage{agent, std::max(spans.front().first, period.first)});
        TW_TRY(catchUpWithHistory(store, coverage));

        const Timestamp settled = now() - hookStartAllowance;
        const auto count = [&](const Entry &entry) {
            coverage.hasHistory |= entry.source == importSource;
            // One that was refused never ran.
            if (!entry.decision && (entry.status == Status::Denied || agent->needsNoHook(entry)))
                return;
            if (!entry.decision && !hasEnded(entry.status) && entry.time > settled)
                return;
            ++coverage.calls;
            if (!entry.decision)
                coverage.undecided.push_back({entry.time, entry.id});
        };
        for (const TimeSpan &span : spans)
            TW_TRY(search.scan(Query::within(span & period).require(queryField("agent"), agent->about.id),
                               count));
    }
    return agents;
}

std::vector<EntryId> undecidedCalls(const std::vector<Coverage> &agents)
{
    std::vector<Position> all;
    for (const Coverage &coverage : agents)
        all.insert(all.end(), coverage.undecided.begin(), coverage.undecided.end());
    std::ranges::sort(all, std::greater());
    std::vector<EntryId> ids;
    std::ranges::transform(all, std::back_inserter(ids), &Position::id);
    return ids;
}

} // namespace tw
