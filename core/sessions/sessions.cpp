#include "core/sessions/sessions.h"

#include "core/agents/knownagent.h"
#include "core/agents/setup/ownprogram.h"
#include "core/rules/wording.h"
#include "core/sessions/examiner.h"
#include "core/sessions/sessiontext.h"
#include "core/store/rules/rulestore.h"
#include "core/store/search/trail.h"
#include "core/store/trail/notelog.h"

namespace tw {
namespace {

void attachReviews(std::vector<Finding> &findings, const std::vector<Note> &notes)
{
    std::unordered_map<std::string_view, const Note *> latest;
    for (const Note &note : notes)
        latest[note.finding] = &note;
    for (Finding &finding : findings) {
        if (const auto review = latest.find(finding.id); review != latest.end())
            finding.review = *review->second;
    }
}

/// The one whose id is `wanted`, or else the only one whose id starts so.
template<class Item>
Result<Item> pickById(std::vector<Item> items, const std::string &wanted, const std::string &noun)
{
    if (const auto exact = std::ranges::find(items, wanted, &Item::id); exact != items.end())
        return std::move(*exact);
    std::erase_if(items, [&](const Item &each) { return wanted.empty() || !each.id.starts_with(wanted); });
    if (items.empty())
        return fail(ErrorCode::NotFound, "there is no " + noun + ' ' + quote(wanted));
    if (items.size() > 1)
        return invalid(counted(std::ssize(items), noun) + " start with " + quote(wanted)
                       + "; give more of the id");
    return std::move(items.front());
}

void countRow(SessionSummary &summary, const Entry &row, bool isFirst)
{
    summary.start = isFirst ? row.time : std::min(summary.start, row.time);
    summary.end = isFirst ? row.time : std::max(summary.end, row.time);
    summary.calls += row.kind == Kind::Call ? 1 : 0;
    summary.prompts += row.kind == Kind::Prompt ? 1 : 0;
    summary.denied += row.status == Status::Denied ? 1 : 0;
    summary.errors += row.status == Status::Error ? 1 : 0;
}

} // namespace

std::string ScanReport::describe() const
{
    if (all.sessions.empty() && all.findings.empty())
        return "No session was found.";
    Strings agents;
    std::int64_t calls = 0;
    for (const SessionSummary &session : all.sessions) {
        calls += session.calls;
        if (findKnownAgent(session.agent.value_or("")))
            addOnce(agents, titleOfAgent(session.agent));
    }
    std::array<std::int64_t, 3> open{};
    for (const Finding &finding : all.findings)
        open.at(std::size_t(finding.severity)) += finding.state() == ReviewState::Open ? 1 : 0;
    const std::string counts = describeSeverities(open);
    return counted(std::ssize(all.sessions), "session")
           + (agents.empty() ? "" : " of " + inWords(agents, "and")) + ", with " + counted(calls, "call")
           + ". " + (counts.empty() ? "No finding is open." : "Open findings: " + counts + '.');
}

Result<> Sessions::read(const std::function<Result<>(SessionIndex &)> &reader)
{
    TW_ASSIGN(const Rules rules, RuleStore(m_store).load());
    TW_ASSIGN(CallDisks disks, CallDisks::of(m_store));
    Examiner examiner(rules, m_store.folder(), std::move(disks));
    return SessionIndex::use(m_store, examiner, m_progress, reader);
}

Result<SessionList> Sessions::list(const Query &query)
{
    SessionList list;
    TW_TRY(read([&](SessionIndex &index) -> Result<> {
        TW_ASSIGN(list.sessions, index.sessions());
        TW_ASSIGN(list.findings, index.findings());
        return {};
    }));
    TW_ASSIGN(const std::vector<Note> notes, NoteLog(m_store).all());
    attachReviews(list.findings, notes);
    std::unordered_map<std::string_view, SessionSummary *> byId;
    for (SessionSummary &session : list.sessions)
        byId[session.id] = &session;
    for (const Finding &finding : list.findings) {
        if (const auto session = finding.session ? byId.find(*finding.session) : byId.end();
            session != byId.end())
            session->second->count(finding);
    }
    if (!query.clauses.empty())
        TW_TRY(narrow(list, query));
    return list;
}

Result<> Sessions::narrow(SessionList &list, const Query &query)
{
    // A query that names no kind matches only calls.
    const auto overAllKindsBut = [&](Kind kind) {
        Query widened = query;
        if (!query.mentionsKind())
            widened.clauses.push_back(
                {{Term::Test::Equals, queryField("kind"), std::string(nameOf(kind)), 0, true}});
        return widened;
    };
    const std::unique_ptr<Trail> trail = trailOf(m_store);
    TW_ASSIGN(const std::set<std::string> sessions, trail->sessionsWith(overAllKindsBut(Kind::Admin)));
    std::erase_if(list.sessions, [&](const SessionSummary &each) { return !sessions.contains(each.id); });

    std::vector<EntryId> evidence;
    for (const Finding &finding : list.findings)
        evidence.insert(evidence.end(), finding.rows.begin(), finding.rows.end());
    TW_ASSIGN(const std::vector<EntryId> matches,
              trail->matchesAmong(evidence, overAllKindsBut(Kind::Session)));
    std::erase_if(list.findings, [&](const Finding &finding) {
        return std::ranges::none_of(finding.rows,
                                    [&](EntryId row) { return std::ranges::binary_search(matches, row); });
    });
    return {};
}

Result<Story> Sessions::tell(Story story, bool countsRows)
{
    TW_ASSIGN(story.notes, NoteLog(m_store).all());
    attachReviews(story.findings, story.notes);
    for (const Finding &finding : story.findings)
        story.summary.count(finding);
    const std::set<EntryId> rows(story.rows.begin(), story.rows.end());
    std::erase_if(story.notes, [&](const Note &note) { return !rows.contains(note.row); });

    StoryBuilder builder;
    TW_TRY(trailOf(m_store)->eachWithoutOutput(story.rows, [&](const Entry &row) {
        if (countsRows)
            countRow(story.summary, row, row.id == story.rows.front());
        builder.add(row);
        return Result<>();
    }));
    return std::move(builder).finish(std::move(story), [&](EntryId id) {
        return trailOf(m_store)->entry(id).value_or(Entry()).result.value_or(JsonText()).text;
    });
}

Result<Story> Sessions::story(const std::string &id)
{
    Story story;
    TW_TRY(read([&](SessionIndex &index) -> Result<> {
        TW_ASSIGN(std::vector<SessionSummary> candidates, index.sessions(id));
        TW_ASSIGN(story.summary, pickById(std::move(candidates), id, "session"));
        TW_ASSIGN(story.rows, index.rowsOf(story.summary.id));
        TW_ASSIGN(story.findings, index.findings(story.summary.id));
        return {};
    }));
    return tell(std::move(story), false);
}

Result<Story> Sessions::storyOfRows(std::span<const EntryId> rows)
{
    Story story{.rows = {rows.begin(), rows.end()}};
    TW_TRY(read([&](SessionIndex &index) -> Result<> {
        TW_ASSIGN(story.findings, index.findings());
        return {};
    }));
    const std::set<EntryId> chosen(rows.begin(), rows.end());
    for (Finding &finding : story.findings)
        std::erase_if(finding.rows, [&](EntryId row) { return !chosen.contains(row); });
    std::erase_if(story.findings, [](const Finding &finding) { return finding.rows.empty(); });
    return tell(std::move(story), true);
}

Result<Touched> Sessions::touched(const Story &story)
{
    Touched touched(story.summary.project);
    TW_TRY(trailOf(m_store)->eachWithoutOutput(story.rows, [&](const Entry &row) {
        touched.add(row);
        return m_store.stopToken().stop_requested() ? cancelled() : Result<>();
    }));
    return touched;
}

Result<Finding> Sessions::finding(const std::string &id)
{
    TW_ASSIGN(SessionList all, list());
    return pickById(std::move(all.findings), lowered(trimmed(id)), "finding");
}

Result<Draft> Sessions::draft(const Finding &finding)
{
    TW_ASSIGN(const Rules rules, RuleStore(m_store).load());
    for (const Pack &pack :
         findByName(rules.policies, finding.policy) ? std::vector<Pack>() : starterPacks(ownFiles())) {
        if (const auto policy = std::ranges::find(pack.policies, finding.policy, &Policy::name);
            policy != pack.policies.end()) {
            Draft draft{*policy};
            // The pack's own description would make the whole pack count as added.
            draft.policy.description = "From the starter pack " + quote(pack.title);
            return draft;
        }
    }
    return draftFromTrail(m_store, finding.mainRow, Action::Deny);
}

Result<ScanReport> Sessions::scan(const ImportProgress &progress)
{
    ScanReport report;
    TW_ASSIGN(report.imported, importHistories(m_store, foundHistoryPaths(), progress, Reread::OnlyChanged));
    // An agent that has not been used yet may have an empty folder for its histories.
    std::erase_if(report.imported.refusals,
                  [](const std::string &each) { return each.ends_with(emptyFolderCause); });
    TW_ASSIGN(report.all, list());
    return report;
}

} // namespace tw
