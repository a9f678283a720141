#include "core/backend/hubcodec.h"
#include "core/json/write.h"
#include "core/platform/system.h"

namespace tw {
namespace {

tl::unexpected<Error> notOnHub(const std::string &what)
{
    return invalid(what + " works only on a store itself, not through --hub");
}

/// What is about this machine alone, such as its skills and its calls that wait, comes from its own backend.
class HubBackend final : public Backend,
                         RuleBackend,
                         TrailBackend,
                         MaintenanceBackend,
                         InsightBackend,
                         SessionBackend,
                         LiveBackend,
                         HubAdminBackend {
public:
    HubBackend(team::Request request, team::Post post, StoreFolder folder, std::unique_ptr<Backend> local)
        : m_request(std::move(request))
        , m_post(std::move(post))
        , m_folder(std::move(folder))
        , m_local(std::move(local))
    {
    }

    void setStopToken(std::stop_token token) override
    {
        m_request.stop = token;
        m_local->setStopToken(std::move(token));
    }
    const std::stop_token &stopToken() const override { return m_request.stop; }
    void setLockTimeout(Milliseconds timeout) override
    {
        m_request.timeout = timeout + std::chrono::seconds(3);
    }
    bool isReadOnly() const override { return false; }

    ApprovalBackend &approvals() override { return m_local->approvals(); }
    SkillBackend &skills() override { return m_local->skills(); }
    PinBackend &pins() override { return m_local->pins(); }
    TeamBackend &team() override { return m_local->team(); }
    SetupBackend &setup() override { return m_local->setup(); }

    RuleBackend &rules() override { return *this; }
    Result<Rules> load() override { return ask<Rules>("rules.load"); }
    Result<ChangeSet> edit(const std::function<Result<ChangeSet>(const Rules &)> &planChanges) override
    {
        TW_ASSIGN(const Rules today, load());
        TW_ASSIGN(const ChangeSet changes, planChanges(today));
        return ask<ChangeSet>("rules.apply", changes);
    }
    Result<std::optional<Agent>> editAgent(const AgentEdit &edit) override
    {
        TW_ASSIGN(const Rules today, load());
        AgentChange change{.id = edit.id, .verb = edit.verb, .reason = edit.reason};
        if (const Agent *present = today.findAgent(edit.id))
            change.before = *present;
        TW_ASSIGN(change.after, edit.apply(change.before));
        return ask<std::optional<Agent>>("rules.changeAgent", change);
    }
    Result<RuleHistory> history() override { return ask<RuleHistory>("rules.history"); }
    Result<HitCounter> hits(const HitCounter &earlier) override
    {
        return ask<HitCounter>("rules.hits", earlier);
    }
    Result<LastSeen::Times> lastSeen() override { return ask<LastSeen::Times>("rules.lastSeen"); }
    Result<std::vector<Refusal>> refusals(AllowlistId allowlist) override
    {
        return ask<std::vector<Refusal>>("rules.refusals", allowlist);
    }
    Result<std::vector<Refusal>> resetRefusals(const StoredAllowlist &allowlist) override
    {
        return ask<std::vector<Refusal>>("rules.resetRefusals", allowlist);
    }
    Result<> restoreRefusals(const StoredAllowlist &allowlist, const std::vector<Refusal> &refusals) override
    {
        return ask("rules.restoreRefusals", allowlist, refusals);
    }

    TrailBackend &trail() override { return *this; }
    Result<Changes> find(const Query &query, const Range &range) override
    {
        return ask<Changes>("trail.find", query, range);
    }
    Result<> each(std::span<const EntryId> ids, const Trail::EntryVisitor &visit) override
    {
        using Loaded = std::pair<std::size_t, std::vector<Entry>>;
        while (!ids.empty()) {
            TW_ASSIGN(Loaded loaded,
                      ask<Loaded>("trail.load", ids.first(std::min<std::size_t>(ids.size(), 2000))));
            for (Entry &row : loaded.second)
                TW_TRY(visit(std::move(row)));
            ids = ids.subspan(std::clamp<std::size_t>(loaded.first, 1, ids.size()));
        }
        return {};
    }
    Result<Changes> slowest(const Query &query, std::size_t limit) override
    {
        return ask<Changes>("trail.slowest", query, limit);
    }
    Result<Entry> entry(EntryId id) override { return ask<Entry>("trail.entry", id); }
    Result<std::int64_t> count(const Query &query) override
    {
        return ask<std::int64_t>("trail.count", query);
    }
    Result<> tally(const Query &query, Tally &tally, const std::function<void()> &) override
    {
        TW_ASSIGN(tally, ask<Tally>("trail.tally", query, tally));
        return {};
    }
    Result<RecordNumber> lastRecord() override { return ask<RecordNumber>("trail.lastRecord"); }
    Result<Changes> changesAfter(RecordNumber last, const Query &query, std::int64_t maxRecords) override
    {
        return ask<Changes>("trail.changesAfter", last, query, maxRecords);
    }
    Result<RecordNumber> eachChange(RecordNumber, const Query &, std::int64_t,
                                    const std::function<bool(RecordNumber, const Entry &)> &) override
    {
        return notOnHub("a stream of records");
    }
    Result<Strings> recentValues(QueryField field) override
    {
        return ask<Strings>("trail.recentValues", field);
    }
    Result<Strings> recentTools() override { return ask<Strings>("trail.recentTools"); }
    Result<Strings> recentTags() override { return ask<Strings>("trail.recentTags"); }

    MaintenanceBackend &maintenance() override { return *this; }
    Result<ImportReport> importHistories(const Strings &, const ImportProgress &) override
    {
        return notOnHub("importing");
    }
    Result<MergeCounts> follow(HistoryFollower &) override { return notOnHub("importing"); }
    Result<std::int64_t> importFallbacks() override { return notOnHub("importing"); }
    Result<std::int64_t> exportEntries(std::span<const EntryId> ids, ExportFormat format,
                                       const std::string &path, const ExportProgress &progress) override
    {
        return tw::exportEntries(m_folder, std::bind_front(&HubBackend::each, this, ids), format, path,
                                 progress);
    }
    Result<Verification> verify(const std::optional<Checkpoint> &expected, const VerifyProgress &) override
    {
        return ask<Verification>("trail.verify", expected);
    }
    Result<PruneReport> prune(const Retention &retention, const PruneProgress &) override
    {
        TW_ASSIGN(PruneReport report, ask<PruneReport>("trail.prune", retention));
        // The hub builds its index again by itself.
        report.hadIndex = false;
        return report;
    }
    Result<std::int64_t> index(const Indexer::Progress &, const std::function<void()> &) override
    {
        return notOnHub("indexing");
    }
    Result<> recount() override { return notOnHub("recounting"); }
    Result<Indexer::Step> indexOneBatch() override { return Indexer::Step(); }
    void closeAbandonedCalls() override {}

    InsightBackend &insight() override { return *this; }
    Result<Replay> replay(const Rules &today, const ChangeSet &changes, const Query &query,
                          const std::function<void(std::int64_t)> &) override
    {
        return ask<Replay>("insight.replay", today, changes, query);
    }
    Result<Traffic> traffic() override { return ask<Traffic>("insight.traffic"); }
    Result<PermissionImport> reviewPermissions(const AgentPermissions &, bool) override
    {
        return notOnHub("importing an agent's own rules");
    }
    Result<CallExplanation> explain(EntryId id) override
    {
        return ask<CallExplanation>("insight.explain", id);
    }
    Result<Draft> draft(EntryId id, std::optional<Action> action) override
    {
        return ask<Draft>("insight.draft", id, action);
    }
    Result<SavedTests> saveTests(std::span<const EntryId>, const std::string &) override
    {
        return notOnHub("saving tests");
    }
    Result<std::vector<SuggestedAllowlist>> suggestAllowlists(const std::optional<std::string> &agent,
                                                              const TimeSpan &period) override
    {
        return ask<std::vector<SuggestedAllowlist>>("insight.suggestAllowlists", agent, period);
    }
    Result<std::vector<Coverage>> coverage(std::span<const CodingAgent *const>, const TimeSpan &) override
    {
        return notOnHub("coverage");
    }

    SessionBackend &sessions() override { return *this; }
    Result<SessionList> list(const Query &query, const SessionIndex::Progress &) override
    {
        return ask<SessionList>("sessions.list", query);
    }
    Result<Story> story(const std::string &id) override { return ask<Story>("sessions.story", id); }
    Result<Story> storyOfRows(std::span<const EntryId> rows) override
    {
        return ask<Story>("sessions.storyOfRows", rows);
    }
    Result<Touched> touched(const Story &story) override { return ask<Touched>("sessions.touched", story); }
    Result<std::string> report(const Story &story, const std::string &path) override
    {
        TW_TRY(m_folder.checkExportTarget(path));
        return ask<std::string>("sessions.report", story,
                                path.substr(std::min(path.size(), path.rfind('.'))));
    }
    Result<Finding> finding(const std::string &id) override { return ask<Finding>("sessions.finding", id); }
    Result<> review(const Finding &finding, ReviewState state, const std::string &note) override
    {
        return ask("sessions.review", finding, state, note);
    }
    Result<Draft> draftFor(const Finding &finding) override
    {
        return ask<Draft>("sessions.draftFor", finding);
    }
    Result<> addNote(EntryId row, const std::string &text) override
    {
        return ask("sessions.addNote", row, text);
    }
    Result<std::vector<Note>> notesOn(EntryId row) override
    {
        return ask<std::vector<Note>>("sessions.notesOn", row);
    }
    Result<> clear(const OptionalText &, const OptionalText &) override
    {
        return notOnHub("clearing a session");
    }
    Result<ScanReport> scan(const ImportProgress &) override { return notOnHub("scanning"); }

    LiveBackend &live() override { return *this; }
    Result<State> state() override
    {
        TW_ASSIGN(const auto known, ask<std::pair<RecordNumber, std::int64_t>>("live.state"));
        return State{.lastRecord = known.first, .revision = known.second, .hasIndex = true};
    }
    Result<> stopService(const RunningService &) override { return notOnHub("stopping the service"); }

    HubAdminBackend &hub() override { return *this; }
    Result<team::HubOverview> overview() override { return ask<team::HubOverview>("hub.overview"); }
    Result<std::string> invite(const team::InviteOptions &options) override
    {
        return ask<std::string>("hub.invite", options);
    }
    Result<> revoke(const std::string &name) override { return ask("hub.revoke", name); }
    Result<> setGroup(const std::string &name, const std::string &group) override
    {
        return ask("hub.setGroup", name, group);
    }
    Result<> clearFault(const std::string &name) override { return ask("hub.clearFault", name); }
    Result<std::vector<PublishedBaseline>> baselines() override
    {
        return ask<std::vector<PublishedBaseline>>("hub.baselines");
    }
    Result<PublishedBaseline> plan(const team::PublishOptions &options) override
    {
        return ask<PublishedBaseline>("hub.plan", options);
    }
    Result<team::FleetReplay> replayOnFleet(const PublishedBaseline &next) override
    {
        return ask<team::FleetReplay>("hub.replayOnFleet", next);
    }
    Result<> publish(const PublishedBaseline &next) override { return ask("hub.publish", next); }

private:
    Result<json::Value> send(const char *call, json::Value arguments)
    {
        m_request.body = json::write(json::Object{
            {"version", TOOLWARDEN_VERSION}, {"call", call}, {"arguments", std::move(arguments)}});
        TW_ASSIGN(const json::Value answer, team::askHub(m_post, m_request));
        if (!answer.find("error"))
            return answer["result"];
        TW_ASSIGN(Error failure, json::decode<Error>(answer["error"]));
        return fail(std::move(failure));
    }

    template<class T = void>
    Result<T> ask(const char *call, const auto &...arguments)
    {
        TW_ASSIGN([[maybe_unused]] const json::Value result,
                  send(call, json::encode(std::tie(arguments...))));
        if constexpr (std::is_void_v<T>)
            return {};
        else
            return json::decode<T>(result).within("the hub's answer");
    }

    team::Request m_request;
    const team::Post m_post;
    const StoreFolder m_folder;
    const std::unique_ptr<Backend> m_local;
};

} // namespace

HubLogin HubLogin::fromEnvironment(std::string url)
{
    return {std::move(url), environmentVariable("TOOLWARDEN_ADMIN_TOKEN"),
            environmentVariable("TOOLWARDEN_HUB_CERTIFICATE")};
}

Result<std::unique_ptr<Backend>> openHubBackend(const HubLogin &login, const team::Post &post,
                                                const StoreFolder &folder, const Actor &actor)
{
    TW_ASSIGN(WebAddress address, team::parseHubAddress(login.url));
    const std::string token(trimmed(login.token));
    if (percentEncoded(token) != token)
        return invalid("the admin token has characters that no token has");
    std::optional<Digest> certificate = digestFromHex(trimmed(login.certificate));
    if (!certificate && !trimmed(login.certificate).empty())
        return invalid("the hub's certificate is given by the 64 hex digits that `team init` printed");
    TW_ASSIGN(std::unique_ptr<Backend> local, openLocalBackend(folder, actor));
    const auto own = local->team().status().value_or(std::nullopt);
    if (!certificate && own && own->hub == address.toString())
        certificate = own->certificate;
    address.path += "/api/v1/admin/calls";
    // A replay or a first list of sessions sends nothing until it is done.
    team::Request request{address, certificate, {{"X-Admin-Token", token}}, {}, std::chrono::hours(1)};
    return std::make_unique<HubBackend>(std::move(request), post, folder, std::move(local));
}

} // namespace tw
