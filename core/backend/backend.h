#pragma once

#include "core/agents/histories/historyfollower.h"
#include "core/agents/histories/importer.h"
#include "core/audit/actor.h"
#include "core/backend/setupbackend.h"
#include "core/insight/asks/answers.h"
#include "core/insight/asks/pastasks.h"
#include "core/insight/coverage.h"
#include "core/insight/draft/draft.h"
#include "core/insight/draft/suggest.h"
#include "core/insight/explain/callexplanation.h"
#include "core/insight/lint/traffic.h"
#include "core/insight/permissionimport.h"
#include "core/insight/replay/policytests.h"
#include "core/insight/replay/replay.h"
#include "core/mcp/pins.h"
#include "core/platform/outputfile.h"
#include "core/rules/agentedit.h"
#include "core/sessions/sessions.h"
#include "core/skills/skillrun.h"
#include "core/store/rules/hitcounter.h"
#include "core/store/rules/refusallog.h"
#include "core/store/rules/rulehistory.h"
#include "core/store/search/auditsearch.h"
#include "core/store/search/indexer.h"
#include "core/store/state/lastseen.h"
#include "core/store/state/servicelist.h"
#include "core/store/trail/exporter.h"
#include "core/store/trail/pruner.h"
#include "core/store/trail/verifier.h"
#include "core/team/fleetreplay.h"
#include "core/team/intake.h"
#include "core/team/otlp.h"
#include "core/team/teamstatus.h"

#include <stop_token>

namespace tw {

// All that the window, the command line and the admin API may ask. Each call blocks; a JobQueue runs them on
// other threads.

/// Policies, allowlists, agents and settings, and what has become of them.
class RuleBackend {
public:
    virtual ~RuleBackend() = default;

    virtual Result<Rules> load() = 0;
    /// Applies what `plan` makes of the current rules, all of it or none, and returns that with the ids of
    /// new rules.
    virtual Result<ChangeSet> edit(const std::function<Result<ChangeSet>(const Rules &)> &plan) = 0;
    /// Returns the agent as it now is; nothing if it was removed.
    virtual Result<std::optional<Agent>> editAgent(const AgentEdit &edit) = 0;
    virtual Result<RuleHistory> history() = 0;
    virtual Result<HitCounter> hits(const HitCounter &earlier) = 0;
    virtual Result<LastSeen::Times> lastSeen() = 0;
    virtual Result<std::vector<Refusal>> refusals(AllowlistId allowlist) = 0;
    virtual Result<std::vector<Refusal>> resetRefusals(const StoredAllowlist &allowlist) = 0;
    virtual Result<> restoreRefusals(const StoredAllowlist &allowlist,
                                     const std::vector<Refusal> &refusals) = 0;

    Result<ChangeSet> apply(const ChangeSet &changes)
    {
        return edit([&](const Rules &) { return changes; });
    }
};

/// Reads the audit trail. Trail describes each call.
class TrailBackend {
public:
    virtual ~TrailBackend() = default;

    virtual Result<Changes> find(const Query &query, const Range &range) = 0;
    virtual Result<> each(std::span<const EntryId> ids, const Trail::EntryVisitor &visit) = 0;
    virtual Result<Changes> slowest(const Query &query, std::size_t limit) = 0;
    virtual Result<Entry> entry(EntryId id) = 0;
    virtual Result<std::int64_t> count(const Query &query) = 0;
    virtual Result<> tally(const Query &query, Tally &tally, const std::function<void()> &progress) = 0;
    virtual Result<RecordNumber> lastRecord() = 0;
    virtual Result<Changes> changesAfter(RecordNumber last, const Query &query, std::int64_t maxRecords) = 0;
    virtual Result<RecordNumber>
    eachChange(RecordNumber last, const Query &query, std::int64_t maxRecords,
               const std::function<bool(RecordNumber, const Entry &)> &visit) = 0;
    virtual Result<Strings> recentValues(QueryField field) = 0;
    virtual Result<Strings> recentTools() = 0;
    virtual Result<Strings> recentTags() = 0;

    /// The newest matches, oldest first, as the point from which to follow the trail.
    Result<Changes> latest(const Query &query, std::int64_t rows)
    {
        TW_ASSIGN(Changes found, find(query, {.limit = rows}));
        std::ranges::reverse(found.matching);
        return found;
    }

    /// The folder of each agent's latest call, whose own settings may switch its hook off.
    SetupBackend::ProjectsOf lastProjects()
    {
        return [this](const CodingAgent &agent) {
            const Changes found =
                find(Query().require(queryField("agent"), agent.about.id), {.limit = 1}).value_or(Changes());
            const Entry call =
                found.matching.empty() ? Entry() : entry(found.matching.front()).value_or(Entry());
            return call.cwd ? Strings{*call.cwd} : Strings();
        };
    }
};

/// The long jobs on the audit trail.
class MaintenanceBackend {
public:
    virtual ~MaintenanceBackend() = default;

    virtual Result<ImportReport> importHistories(const Strings &paths, const ImportProgress &progress) = 0;
    virtual Result<MergeCounts> follow(HistoryFollower &follower) = 0;
    virtual Result<std::int64_t> importFallbacks() = 0;
    virtual Result<std::int64_t> exportEntries(std::span<const EntryId> ids, ExportFormat format,
                                               const std::string &path, const ExportProgress &progress) = 0;
    virtual Result<Verification> verify(const std::optional<Checkpoint> &expected,
                                        const VerifyProgress &progress) = 0;
    virtual Result<PruneReport> prune(const Retention &retention, const PruneProgress &progress) = 0;
    virtual Result<std::int64_t> index(const Indexer::Progress &progress,
                                       const std::function<void()> &onLongWait) = 0;
    virtual Result<> recount() = 0;
    virtual Result<Indexer::Step> indexOneBatch() = 0;
    /// In a store that cannot be written, they go on showing as running.
    virtual void closeAbandonedCalls() = 0;
};

/// What the recorded calls say about the rules.
class InsightBackend {
public:
    virtual ~InsightBackend() = default;

    virtual Result<Replay> replay(const Rules &today, const ChangeSet &changes, const Query &query,
                                  const std::function<void(std::int64_t)> &progress) = 0;
    virtual Result<Traffic> traffic() = 0;
    virtual Result<PermissionImport> reviewPermissions(const AgentPermissions &permissions,
                                                       bool forAllAgents) = 0;
    virtual Result<CallExplanation> explain(EntryId id) = 0;
    virtual Result<Draft> draft(EntryId id, std::optional<Action> action) = 0;
    virtual Result<SavedTests> saveTests(std::span<const EntryId> calls, const std::string &path) = 0;
    virtual Result<std::vector<SuggestedAllowlist>> suggestAllowlists(const std::optional<std::string> &agent,
                                                                      const TimeSpan &period) = 0;
    virtual Result<std::vector<Coverage>> coverage(std::span<const CodingAgent *const> agents,
                                                   const TimeSpan &period) = 0;
};

/// Sessions and findings, and what people say of them. Sessions describes each call.
class SessionBackend {
public:
    virtual ~SessionBackend() = default;

    virtual Result<SessionList> list(const Query &query, const SessionIndex::Progress &progress) = 0;
    virtual Result<Story> story(const std::string &id) = 0;
    virtual Result<Story> storyOfRows(std::span<const EntryId> rows) = 0;
    virtual Result<Touched> touched(const Story &story) = 0;
    /// The text for that file, which is HTML unless its name ends as Markdown's do.
    virtual Result<std::string> report(const Story &story, const std::string &path) = 0;
    virtual Result<Finding> finding(const std::string &id) = 0;
    virtual Result<> review(const Finding &finding, ReviewState state, const std::string &note) = 0;
    virtual Result<Draft> draftFor(const Finding &finding) = 0;
    virtual Result<> addNote(EntryId row, const std::string &text) = 0;
    virtual Result<std::vector<Note>> notesOn(EntryId row) = 0;
    /// Rules that look back at a session forget its calls so far; with no session, those of the agent that
    /// have none.
    virtual Result<> clear(const OptionalText &session, const OptionalText &agent) = 0;
    virtual Result<ScanReport> scan(const ImportProgress &progress) = 0;

    Result<> writeReport(const Story &story, const std::string &path)
    {
        TW_ASSIGN(const std::string text, report(story, path));
        return writeFile(path, text);
    }
};

/// Calls that wait for a person, and what has come of earlier ones.
class ApprovalBackend {
public:
    virtual ~ApprovalBackend() = default;

    /// From now on, calls wait for an answer for as long as this backend lives.
    virtual Result<> attend() = 0;
    virtual Result<std::vector<WaitingCall>> waiting() = 0;
    virtual Result<std::vector<Grant>> answer(std::span<const EntryId> ids, const Answer &answer) = 0;
    virtual Result<PastAsks> pastAsks() = 0;
    virtual Result<Grant> allowRetry(EntryId missed) = 0;
    virtual Result<> dismiss(EntryId pastAsk) = 0;
    virtual Result<std::vector<Grant>> grants() = 0;
    virtual Result<> revoke(EntryId grant) = 0;
};

/// What is going on now: changes, calls that wait for a person, and running services.
class LiveBackend {
public:
    struct State {
        RecordNumber lastRecord = -1;
        std::int64_t revision = -1; ///< Of the rules.
        std::vector<RunningService> services;
        std::vector<EntryId> waiting;
        bool hasIndex = false;
    };

    virtual ~LiveBackend() = default;

    /// Cheap enough to ask many times a second.
    virtual Result<State> state() = 0;
    virtual Result<> stopService(const RunningService &service) = 0;
};

/// The skills on this machine. Looking at them brings back any update that a crash has cut off.
class SkillBackend {
public:
    virtual ~SkillBackend() = default;

    virtual Result<std::vector<KnownSkill>> survey() = 0;
    virtual Result<KnownSkill> locate(const std::string &name, const std::optional<std::string> &folder) = 0;
    virtual Result<SkillPlan> planInstall(const std::string &source, const std::string &skillsFolder,
                                          const Supervision &supervision) = 0;
    virtual Result<SkillResult> run(const SkillPlan &plan, const std::function<bool(std::int64_t)> &approves,
                                    const Supervision &supervision) = 0;
};

/// The MCP tool definitions that the proxy has pinned.
class PinBackend {
public:
    virtual ~PinBackend() = default;

    virtual Result<std::vector<Pin>> all(const OptionalText &server) = 0;
    virtual Result<> accept(std::span<const Pin> shown) = 0;
};

/// A team's machines and baselines. team::Hub describes each call.
class HubAdminBackend {
public:
    virtual ~HubAdminBackend() = default;

    virtual Result<team::HubOverview> overview() = 0;
    virtual Result<std::string> invite(const team::InviteOptions &options) = 0;
    virtual Result<> revoke(const std::string &name) = 0;
    virtual Result<> setGroup(const std::string &name, const std::string &group) = 0;
    virtual Result<> clearFault(const std::string &name) = 0;
    virtual Result<std::vector<PublishedBaseline>> baselines() = 0;
    virtual Result<PublishedBaseline> plan(const team::PublishOptions &options) = 0;
    virtual Result<team::FleetReplay> replayOnFleet(const PublishedBaseline &next) = 0;
    virtual Result<> publish(const PublishedBaseline &next) = 0;
};

/// This store's dealings with others: as a hub, as a team's machine, and with a collector.
class TeamBackend {
public:
    virtual ~TeamBackend() = default;

    virtual Result<PublicKey> becomeHub(bool withCertificate) = 0;
    virtual Result<bool> isHub() = 0;
    virtual Result<std::int64_t> moveHub(const std::string &url) = 0;
    virtual Result<team::HubReply> answerMachine(team::MachineRoute route, std::string_view key,
                                                 std::string_view body) = 0;

    virtual Result<std::optional<team::TeamStatus>> status() = 0;
    virtual Result<> join(const team::JoinOptions &options, const team::Post &post) = 0;
    virtual Result<std::optional<Error>> leave(const team::Post &post) = 0;
    virtual Result<team::SyncReport> sync(const team::Post &post) = 0;
    virtual Result<team::OtlpProgress> forward(const team::OtlpOptions &options, const team::Post &post) = 0;
};

/// One connection, for one thread. Its changes are recorded under the actor that it was opened for.
class Backend {
public:
    virtual ~Backend() = default;

    virtual RuleBackend &rules() = 0;
    virtual TrailBackend &trail() = 0;
    virtual MaintenanceBackend &maintenance() = 0;
    virtual InsightBackend &insight() = 0;
    virtual SessionBackend &sessions() = 0;
    virtual ApprovalBackend &approvals() = 0;
    virtual LiveBackend &live() = 0;
    virtual SkillBackend &skills() = 0;
    virtual PinBackend &pins() = 0;
    virtual HubAdminBackend &hub() = 0;
    virtual TeamBackend &team() = 0;
    virtual SetupBackend &setup() = 0;

    /// From now on calls fail with Cancelled once a stop is requested.
    virtual void setStopToken(std::stop_token token) = 0;
    virtual const std::stop_token &stopToken() const = 0;
    /// How long a change waits for other writers.
    virtual void setLockTimeout(Milliseconds timeout) = 0;
    virtual bool isReadOnly() const = 0;
};

/// On the store in that folder. It gets in on a full disk too, so that a person can put things right.
Result<std::unique_ptr<Backend>> openLocalBackend(const StoreFolder &folder, const Actor &actor);

struct HubLogin {
    std::string url;
    std::string token;
    std::string certificate; ///< Its hash, for one that no authority has signed. A member of that team has it
                             ///< already.

    static HubLogin fromEnvironment(std::string url);
};

/// On a hub, as its admin. `folder` is this machine's own store.
Result<std::unique_ptr<Backend>> openHubBackend(const HubLogin &login, const team::Post &post,
                                                const StoreFolder &folder, const Actor &actor);

} // namespace tw
