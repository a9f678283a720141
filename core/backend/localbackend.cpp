#include "core/backend/localteam.h"
#include "core/sessions/report.h"
#include "core/store/rules/rulestore.h"
#include "core/store/state/approvalstore.h"
#include "core/store/state/countstore.h"
#include "core/store/store.h"
#include "core/store/trail/notelog.h"
#include "core/store/trail/opencalls.h"

namespace tw {
namespace {

class LocalBackend final : public Backend,
                           RuleBackend,
                           TrailBackend,
                           MaintenanceBackend,
                           InsightBackend,
                           SessionBackend,
                           ApprovalBackend,
                           LiveBackend,
                           SkillBackend,
                           PinBackend {
public:
    LocalBackend(Store store, Actor actor)
        : m_store(std::move(store))
        , m_actor(std::move(actor))
    {
    }

    void setStopToken(std::stop_token token) override { m_store.setStopToken(std::move(token)); }
    const std::stop_token &stopToken() const override { return m_store.stopToken(); }
    void setLockTimeout(Milliseconds timeout) override { m_store.setLockTimeout(timeout); }
    bool isReadOnly() const override { return m_store.isReadOnly(); }

    RuleBackend &rules() override { return *this; }
    Result<Rules> load() override { return RuleStore(m_store).load(); }
    Result<ChangeSet> edit(const std::function<Result<ChangeSet>(const Rules &)> &plan) override
    {
        return RuleStore(m_store).edit(m_actor, plan);
    }
    Result<std::optional<Agent>> editAgent(const AgentEdit &edit) override
    {
        return RuleStore(m_store).apply(edit, m_actor);
    }
    Result<RuleHistory> history() override { return RuleHistory::load(m_store); }
    Result<HitCounter> hits(const HitCounter &earlier) override { return earlier.updated(m_store); }
    Result<LastSeen::Times> lastSeen() override { return LastSeen(m_store).all(); }
    Result<std::vector<Refusal>> refusals(AllowlistId allowlist) override
    {
        return RefusalLog(m_store).list(allowlist);
    }
    Result<std::vector<Refusal>> resetRefusals(const StoredAllowlist &allowlist) override
    {
        return RefusalLog(m_store).reset(allowlist, m_actor);
    }
    Result<> restoreRefusals(const StoredAllowlist &allowlist, const std::vector<Refusal> &refusals) override
    {
        return RefusalLog(m_store).restore(allowlist, refusals, m_actor);
    }

    TrailBackend &trail() override { return *this; }
    Result<Changes> find(const Query &query, const Range &range) override
    {
        return trailOf(m_store)->find(query, range);
    }
    Result<> each(std::span<const EntryId> ids, const Trail::EntryVisitor &visit) override
    {
        return trailOf(m_store)->each(ids, visit);
    }
    Result<Changes> slowest(const Query &query, std::size_t limit) override
    {
        return trailOf(m_store)->slowest(query, limit);
    }
    Result<Entry> entry(EntryId id) override { return trailOf(m_store)->entry(id); }
    Result<std::int64_t> count(const Query &query) override { return trailOf(m_store)->count(query); }
    Result<> tally(const Query &query, Tally &tally, const std::function<void()> &progress) override
    {
        return trailOf(m_store)->tally(query, tally, progress);
    }
    Result<RecordNumber> lastRecord() override { return trailOf(m_store)->lastRecord(); }
    Result<Changes> changesAfter(RecordNumber last, const Query &query, std::int64_t maxRecords) override
    {
        return trailOf(m_store)->changesAfter(last, query, maxRecords);
    }
    Result<RecordNumber> eachChange(RecordNumber last, const Query &query, std::int64_t maxRecords,
                                    const std::function<bool(RecordNumber, const Entry &)> &visit) override
    {
        return trailOf(m_store)->eachChange(last, query, maxRecords, visit);
    }
    Result<Strings> recentValues(QueryField field) override { return trailOf(m_store)->recentValues(field); }
    Result<Strings> recentTools() override { return trailOf(m_store)->recentTools(); }
    Result<Strings> recentTags() override { return trailOf(m_store)->recentTags(); }

    MaintenanceBackend &maintenance() override { return *this; }
    Result<ImportReport> importHistories(const Strings &paths, const ImportProgress &progress) override
    {
        return tw::importHistories(m_store, paths, progress);
    }
    Result<MergeCounts> follow(HistoryFollower &follower) override { return follower.poll(m_store); }
    Result<std::int64_t> importFallbacks() override { return tw::importFallbacks(m_store); }
    Result<std::int64_t> exportEntries(std::span<const EntryId> ids, ExportFormat format,
                                       const std::string &path, const ExportProgress &progress) override
    {
        const auto eachUntilStopped = [&](const Trail::EntryVisitor &visit) {
            return each(ids, [&](Entry row) {
                return stopToken().stop_requested() ? cancelled() : visit(std::move(row));
            });
        };
        return tw::exportEntries(m_store.folder(), eachUntilStopped, format, path, progress);
    }
    Result<Verification> verify(const std::optional<Checkpoint> &expected,
                                const VerifyProgress &progress) override
    {
        return verifyTrail(m_store, expected, progress);
    }
    Result<PruneReport> prune(const Retention &retention, const PruneProgress &progress) override
    {
        return pruneTrail(m_store, retention, m_actor, progress);
    }
    Result<std::int64_t> index(const Indexer::Progress &progress,
                               const std::function<void()> &onLongWait) override
    {
        return Indexer(m_store).update(progress, onLongWait);
    }
    Result<> recount() override { return CountStore::recount(m_store, m_actor); }
    Result<Indexer::Step> indexOneBatch() override { return Indexer(m_store).step(); }
    void closeAbandonedCalls() override { std::ignore = OpenCalls(m_store).closeAbandoned(); }

    InsightBackend &insight() override { return *this; }
    Result<Replay> replay(const Rules &today, const ChangeSet &changes, const Query &query,
                          const std::function<void(std::int64_t)> &progress) override
    {
        return replayCalls(m_store, today, changes, query, progress);
    }
    Result<Traffic> traffic() override { return readTraffic(m_store); }
    Result<PermissionImport> reviewPermissions(const AgentPermissions &permissions,
                                               bool forAllAgents) override
    {
        return PermissionImport::review(m_store, permissions, forAllAgents);
    }
    Result<CallExplanation> explain(EntryId id) override { return CallExplanation::of(m_store, id); }
    Result<Draft> draft(EntryId id, std::optional<Action> action) override
    {
        return draftFromTrail(m_store, id, action);
    }
    Result<SavedTests> saveTests(std::span<const EntryId> calls, const std::string &path) override
    {
        return saveAsPolicyTests(m_store, calls, path);
    }
    Result<std::vector<SuggestedAllowlist>> suggestAllowlists(const std::optional<std::string> &agent,
                                                              const TimeSpan &period) override
    {
        return tw::suggestAllowlists(m_store, agent, period);
    }
    Result<std::vector<Coverage>> coverage(std::span<const CodingAgent *const> agents,
                                           const TimeSpan &period) override
    {
        return measureCoverage(m_store, agents, period);
    }

    SessionBackend &sessions() override { return *this; }
    Result<SessionList> list(const Query &query, const SessionIndex::Progress &progress) override
    {
        lookForChangedSkills();
        return Sessions(m_store, progress).list(query);
    }
    Result<Story> story(const std::string &id) override { return Sessions(m_store).story(id); }
    Result<Story> storyOfRows(std::span<const EntryId> rows) override
    {
        return Sessions(m_store).storyOfRows(rows);
    }
    Result<Touched> touched(const Story &story) override { return Sessions(m_store).touched(story); }
    Result<std::string> report(const Story &story, const std::string &path) override
    {
        TW_TRY(m_store.folder().checkExportTarget(path));
        TW_ASSIGN(const Touched reached, touched(story));
        return reportText(m_store, story, reached, path);
    }
    Result<Finding> finding(const std::string &id) override { return Sessions(m_store).finding(id); }
    Result<> review(const Finding &finding, ReviewState state, const std::string &note) override
    {
        return NoteLog(m_store).addReview(m_actor, finding, state, note);
    }
    Result<Draft> draftFor(const Finding &finding) override { return Sessions(m_store).draft(finding); }
    Result<> clear(const OptionalText &session, const OptionalText &agent) override
    {
        return CountStore::clear(m_store, m_actor, session, agent);
    }
    Result<> addNote(EntryId row, const std::string &text) override
    {
        return NoteLog(m_store).addNote(m_actor, row, text);
    }
    Result<std::vector<Note>> notesOn(EntryId row) override
    {
        TW_ASSIGN(std::vector<Note> notes, NoteLog(m_store).all());
        std::erase_if(notes, [&](const Note &note) { return note.row != row; });
        return notes;
    }
    Result<ScanReport> scan(const ImportProgress &progress) override
    {
        lookForChangedSkills();
        return Sessions(m_store).scan(progress);
    }

    ApprovalBackend &approvals() override { return *this; }
    Result<> attend() override
    {
        // No call can wait in a read-only store.
        if (m_store.isReadOnly())
            return {};
        TW_ASSIGN(m_presence, Presence::open(m_store.folder().presenceFile()));
        return m_presence->attend();
    }

    Result<std::vector<WaitingCall>> waiting() override { return waitingCalls(m_store); }
    Result<std::vector<Grant>> answer(std::span<const EntryId> ids, const Answer &answer) override
    {
        return answerCalls(m_store, m_actor, ids, answer);
    }
    Result<PastAsks> pastAsks() override { return readPastAsks(m_store); }
    Result<Grant> allowRetry(EntryId missed) override { return tw::allowRetry(m_store, m_actor, missed); }
    Result<> dismiss(EntryId pastAsk) override { return ApprovalStore(m_store).close(pastAsk); }
    Result<std::vector<Grant>> grants() override { return GrantStore(m_store).all(); }
    Result<> revoke(EntryId grant) override { return GrantStore(m_store).revoke(grant, m_actor); }

    LiveBackend &live() override { return *this; }
    Result<State> state() override
    {
        State state{.hasIndex = fileExists(m_store.folder().searchIndex())};
        TW_ASSIGN(state.lastRecord, trailOf(m_store)->lastRecord());
        TW_ASSIGN(state.revision, RuleStore(m_store).revision());
        TW_ASSIGN(state.services, ServiceList(m_store).running());
        TW_ASSIGN(state.waiting, ApprovalStore(m_store).waitingIds());
        return state;
    }
    Result<> stopService(const RunningService &service) override
    {
        return ServiceList(m_store).requestStop(service.owner);
    }

    SkillBackend &skills() override { return *this; }
    Result<std::vector<KnownSkill>> survey() override
    {
        recoverSkills(m_store);
        recordChangedSkills(m_store, m_actor);
        return surveySkills(m_store);
    }
    Result<KnownSkill> locate(const std::string &name, const std::optional<std::string> &folder) override
    {
        recoverSkills(m_store);
        return locateSkill(m_store, name, folder);
    }
    Result<SkillPlan> planInstall(const std::string &source, const std::string &skillsFolder,
                                  const Supervision &supervision) override
    {
        recoverSkills(m_store);
        return SkillPlan::install(m_store, source, skillsFolder, supervision);
    }
    Result<SkillResult> run(const SkillPlan &plan, const std::function<bool(std::int64_t)> &approves,
                            const Supervision &supervision) override
    {
        return runSkillPlan(m_store, plan, {m_actor, approves, supervision});
    }

    HubAdminBackend &hub() override { return m_team; }
    TeamBackend &team() override { return m_team; }
    SetupBackend &setup() override { return *m_setup; }

    PinBackend &pins() override { return *this; }
    Result<std::vector<Pin>> all(const OptionalText &server) override
    {
        return PinStore(m_store).all(server);
    }
    Result<> accept(std::span<const Pin> shown) override
    {
        return mcp::acceptChanges(m_store, m_actor, shown);
    }

private:
    /// Nothing tells when a skill's files change, so they are read when findings are asked for.
    void lookForChangedSkills()
    {
        if (now() - m_skillsReadAt < std::chrono::minutes(1))
            return;
        m_skillsReadAt = now();
        recordChangedSkills(m_store, m_actor);
    }

    Store m_store;
    const Actor m_actor;
    LocalTeam m_team{m_store, m_actor};
    const std::unique_ptr<SetupBackend> m_setup = openLocalSetup(m_store.folder(), m_actor);
    std::optional<Presence> m_presence;
    Timestamp m_skillsReadAt;
};

} // namespace

Result<std::unique_ptr<Backend>> openLocalBackend(const StoreFolder &folder, const Actor &actor)
{
    TW_ASSIGN(Store store, Store::openUsingReserve(folder));
    return std::make_unique<LocalBackend>(std::move(store), actor);
}

} // namespace tw
