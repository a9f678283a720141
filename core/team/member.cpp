#include "core/team/member.h"

#include "core/agents/setup/hooksetup.h"
#include "core/json/write.h"
#include "core/platform/clock.h"
#include "core/platform/filelock.h"
#include "core/platform/outputfile.h"
#include "core/platform/textreader.h"
#include "core/rules/agentedit.h"
#include "core/store/trail/opencalls.h"

namespace tw::team {
namespace {

Result<HubReply> ask(const Post &post, const Membership &team, MachineRoute route, const std::string &key,
                     const json::Value &body)
{
    TW_ASSIGN(WebAddress address, parseHubAddress(team.url));
    address.path.append("/api/v1/team/").append(nameOf(route));
    TW_ASSIGN(const json::Value answer, askHub(post, {address,
                                                      team.certificate,
                                                      {{"X-API-Key", key}},
                                                      json::write(body.with("protocol", protocolVersion))}));
    TW_ASSIGN(HubReply reply, json::decode<HubReply>(answer).within("the hub's answer"));
    if (reply.hubKey != team.hubKey)
        return fail(ErrorCode::Forbidden, "the hub at " + team.url + " has another key than this team's");
    return reply;
}

PublishedBaseline heldBaseline(const Membership &team)
{
    return PublishedBaseline::verify(team.baseline, team.hubKey).value_or(PublishedBaseline());
}

std::int64_t heldVersion(const Membership &team)
{
    return heldBaseline(team).version;
}

/// Puts the reply's baseline and group into the membership, and returns whether either is new.
Result<bool> takeBaseline(Membership &team, const HubReply &reply)
{
    constexpr std::string_view place = "the hub's baseline was refused, and the last good one holds";
    const std::int64_t held = heldVersion(team);
    std::int64_t offered = reply.baselineVersion;
    if (!reply.baseline.empty()) {
        TW_ASSIGN(const PublishedBaseline published,
                  PublishedBaseline::verify(reply.baseline, team.hubKey).within(place));
        offered = published.version;
    }
    if (offered < held)
        return Result<bool>(
                   invalid("version " + std::to_string(offered) + " is older than " + std::to_string(held)))
            .within(place);
    if (offered > held && reply.baseline.empty())
        return Result<bool>(invalid("it was left out of the answer")).within(place);
    const bool isNew = offered > held || reply.group != team.group;
    team.baseline = offered > held ? reply.baseline : team.baseline;
    team.group = reply.group;
    return isNew;
}

/// Who joins: a store, or without one, the whole machine.
struct Applicant {
    /// The hub may take a request whose answer is then lost. So the key comes from a secret that stays in
    /// this file until the membership is saved, and asking again offers the same key.
    std::string seedFile;
    std::optional<RecordNumber> records;

    static Result<Applicant> of(Store &store)
    {
        TW_ASSIGN(const Checkpoint end, Ledger(store).end());
        return Applicant{store.folder().file("join-seed"), end.number};
    }
};

/// Gives the membership a key of its own.
Result<HubReply> enrol(Membership &team, const std::string &invite, const Applicant &applicant,
                       const Post &post)
{
    if (!fileExists(applicant.seedFile))
        TW_TRY(writeFile(applicant.seedFile, makeKey()));
    TW_ASSIGN(const std::string seed, readTextFile(applicant.seedFile, 1024));
    team.key = keyOf(Sha256().add(seed).add(invite).add(team.name).digest());
    Result<HubReply> reply =
        ask(post, team, MachineRoute::Join, invite,
            json::encode(JoinRequest{team.name, userName(), hashOfKey(team.key),
                                     applicant.records.value_or(0), !applicant.records}));
    // After a refusal, the next try offers a new key.
    if (!reply && reply.error().code != ErrorCode::Unreachable && reply.error().code != ErrorCode::Cancelled)
        TW_TRY(removeFile(applicant.seedFile));
    return reply;
}

Result<Membership> joinWithToken(const JoinOptions &options, const Applicant &applicant, const Post &post)
{
    TW_ASSIGN(const Token token, Token::parse(options.token));
    TW_ASSIGN(const WebAddress address, parseHubAddress(options.url));
    if (token.certificate && !address.secure)
        return invalid("the token pins a certificate, so the hub's address starts with https://");
    Membership team{address.toString(), token.hubKey, token.certificate, options.name};
    TW_ASSIGN(const HubReply reply, enrol(team, token.key, applicant, post));
    // The token is spent by now, so a baseline that is refused is left for the first sync to report.
    team.group = reply.group;
    std::ignore = takeBaseline(team, reply);
    return team;
}

MachineReport reportOfThisMachine()
{
    MachineReport report{.version = TOOLWARDEN_VERSION, .home = homeFolder()};
    for (const CodingAgent *agent : codingAgents()) {
        const HookSetup setup = readHookSetup(*agent).value_or(HookSetup());
        const bool isHooked = !setup.command.empty() && setup.whyOff.empty();
        if (isHooked || fileExists(agent->folder()))
            (isHooked ? report.agents : report.unhookedAgents).push_back(agent->about.id);
    }
    return report;
}

Result<> save(const SystemMembership &system)
{
    return writePublicFile(SystemMembership::file(), json::writeIndented(json::encode(system)) + '\n');
}

class Sync {
public:
    Sync(Store &store, Membership team, Shipping &shipping, const Post &post)
        : m_store(store)
        , m_team(std::move(team))
        , m_shipping(shipping)
        , m_post(post)
    {
        m_machine.problem = shortened(shipping.problem, 500);
    }

    Result<SyncReport> run()
    {
        constexpr int mostRefusals = 5;
        if (m_team.key.empty())
            TW_TRY(enrolInSystem());
        TW_TRY(MembershipStore(m_store).followSystem(m_actor));
        std::ignore = OpenCalls(m_store).closeAbandoned();
        TW_ASSIGN(const Checkpoint goal, Ledger(m_store).end());
        // The first request has no records, since the baseline may since have come to share less.
        TW_TRY(exchange(0));
        // Outcomes are written without waiting for the disk. This commit waits for it, so that a power cut
        // cannot leave the hub with records that the store has lost.
        if (!m_refusedBaseline && m_shipping.sent < goal.number) {
            m_shipping.syncedAt = now();
            TW_TRY(m_store.transaction([&] { return MembershipStore(m_store).save(m_shipping); }));
        }
        // A baseline that was refused may share less too, so the rows wait.
        for (int refusals = 0; !m_refusedBaseline
                               && (!m_isAcknowledged || m_shipping.sent < goal.number
                                   || m_machine.baseline != heldVersion(m_team));) {
            const RecordNumber before = m_shipping.sent;
            TW_TRY(exchange(std::clamp<std::int64_t>(goal.number - before, 0, Outbox::mostRecords)));
            if (m_shipping.sent <= before && ++refusals > mostRefusals)
                return fail(ErrorCode::Conflict,
                            "the hub takes no more records; a copy of this store may be sending too");
        }
        if (m_refusedBaseline)
            return fail(*m_refusedBaseline);
        m_report.baseline = m_machine.baseline;
        return m_report;
    }

private:
    Result<> enrolInSystem()
    {
        TW_ASSIGN(const auto system, SystemMembership::read());
        TW_ASSIGN(const Applicant applicant, Applicant::of(m_store));
        TW_TRY(enrol(m_team, system.value_or(SystemMembership()).team.key, applicant, m_post));
        m_shipping = {};
        TW_TRY(MembershipStore(m_store).join(m_team, m_actor));
        return removeFile(applicant.seedFile);
    }

    Result<> exchange(std::int64_t records)
    {
        MembershipStore membership(m_store);
        TW_ASSIGN(const auto baseline, membership.baseline());
        // A whole machine changes its group only with root's next sync, but shares less at once.
        const Sharing sharing =
            baseline ? std::min(baseline->sharing, heldBaseline(m_team).rulesFor(m_team.group).sharing)
                     : Sharing::Arguments;
        TW_ASSIGN(Outbox::Batch batch, Outbox(m_store).after(m_shipping.sent, sharing, records));
        m_machine.baseline = baseline ? baseline->version : 0;
        const std::int64_t count = std::ssize(batch.records);
        TW_ASSIGN(const HubReply reply,
                  ask(m_post, m_team, MachineRoute::Sync, m_team.key,
                      json::encode(SyncRequest{m_machine, now(), m_shipping.round, m_shipping.sent,
                                               batch.hashBefore, batch.end, std::move(batch.records)})));
        m_isAcknowledged = reply.refusal.empty() && reply.round == m_shipping.round;
        m_report.records += m_isAcknowledged ? count : 0;
        m_report.fault = reply.fault;
        if (reply.round != m_shipping.round || reply.sent != m_shipping.sent) {
            m_shipping.round = reply.round;
            m_shipping.sent = reply.sent;
            TW_TRY(membership.save(m_shipping));
        }

        const Result<bool> isNew = takeBaseline(m_team, reply);
        m_refusedBaseline = isNew ? std::nullopt : std::optional(isNew.error());
        const bool isOfSystem = fileExists(SystemMembership::file());
        // Only root's copy says which group a whole machine is in.
        if (!isNew.value_or(false) || (isOfSystem && heldVersion(m_team) == m_machine.baseline))
            return {};
        m_report.hasNewBaseline = true;
        Membership inForce = m_team;
        inForce.group = isOfSystem ? m_groupAtStart : m_team.group;
        return membership.adoptBaseline(inForce, heldVersion(m_team), m_actor);
    }

    Store &m_store;
    Membership m_team;
    const std::string m_groupAtStart = m_team.group;
    Shipping &m_shipping;
    const Post &m_post;
    const Actor m_actor = Actor::currentUser("sync");
    MachineReport m_machine = reportOfThisMachine();
    SyncReport m_report;
    bool m_isAcknowledged = false;
    std::optional<Error> m_refusedBaseline;
};

Result<FileLock> lockSync(Store &store)
{
    return FileLock::acquire(store.folder().file("sync.lock"), {.stop = store.stopToken()});
}

Result<Membership> requireMembership(Store &store)
{
    TW_ASSIGN(std::optional<Membership> team, MembershipStore(store).membership());
    if (!team)
        return fail(ErrorCode::NotFound, "this store belongs to no team; `toolwarden team join` joins one");
    return std::move(*team);
}

} // namespace

Result<> join(Store &store, const JoinOptions &options, const Actor &actor, const Post &post)
{
    TW_ASSIGN(const FileLock lock, lockSync(store));
    TW_ASSIGN(const std::optional<Membership> present, MembershipStore(store).membership());
    if (present)
        return fail(ErrorCode::Conflict, "this store belongs to the team at " + present->url + " already");
    TW_ASSIGN(const std::optional<PublicKey> ownKey, Fleet(store).publicKey());
    if (ownKey)
        return invalid("this store is a hub; give the hub a folder of its own with --home");
    TW_TRY(store.checkWritable());
    TW_ASSIGN(const Applicant applicant, Applicant::of(store));
    TW_ASSIGN(const Membership team, joinWithToken(options, applicant, post));
    TW_TRY(MembershipStore(store).join(team, actor));
    return removeFile(applicant.seedFile);
}

Result<std::optional<Error>> leave(Store &store, const Actor &actor, const Post &post)
{
    if (!isKnownAbsent(SystemMembership::file()))
        return fail(ErrorCode::Forbidden,
                    "this machine has joined system-wide, and only root can end that, with --system");
    TW_ASSIGN(const Membership team, requireMembership(store));
    Result<> told;
    if (const Result<SyncReport> sent = sync(store, post);
        !sent && sent.error().code == ErrorCode::Unreachable)
        told = fail(sent.error());
    else if (const Result<HubReply> reply = ask(post, team, MachineRoute::Leave, team.key, json::Object());
             !reply)
        told = fail(reply.error());
    TW_ASSIGN(const FileLock lock, lockSync(store));
    TW_TRY(MembershipStore(store).leave(actor));
    return told ? std::nullopt : std::optional(told.error());
}

Result<SyncReport> sync(Store &store, const Post &post)
{
    TW_ASSIGN(const FileLock lock, lockSync(store));
    TW_ASSIGN(Membership team, requireMembership(store));
    TW_ASSIGN(Shipping shipping, MembershipStore(store).shipping());
    Result<SyncReport> report = Sync(store, std::move(team), shipping, post).run();
    const bool wasAnswered = report || report.error().code != ErrorCode::Unreachable;
    shipping.syncedAt = report ? now() : shipping.syncedAt;
    shipping.problem = report || !wasAnswered ? "" : report.error().message;
    shipping.outage = wasAnswered ? "" : report.error().message;
    TW_TRY(MembershipStore(store).save(shipping));
    return report;
}

Result<> joinSystemWide(const JoinOptions &options, const std::string &stores, const Post &post)
{
    const std::string path = SystemMembership::file();
    if (fileExists(path))
        return fail(ErrorCode::Conflict, "this machine has joined a team already, as " + path + " says");
    if (!stores.empty() && !stores.starts_with('/'))
        return invalid("the folder for the stores needs its whole path");
    // A token is not to be spent by someone who cannot keep what it gives.
    TW_TRY(writePublicFile(path + ".new", "").within("joining system-wide needs root"));
    TW_TRY(removeFile(path + ".new"));
    const Applicant applicant{path + ".seed"};
    TW_ASSIGN(Membership team, joinWithToken(options, applicant, post));
    TW_TRY(save({std::move(team), stores}));
    return removeFile(applicant.seedFile);
}

Result<> leaveSystemWide()
{
    if (isKnownAbsent(SystemMembership::file()))
        return fail(ErrorCode::NotFound, "this machine has not joined a team system-wide");
    return removeFile(SystemMembership::file());
}

Result<SyncReport> syncSystemBaseline(const Post &post)
{
    TW_ASSIGN(std::optional<SystemMembership> system, SystemMembership::read());
    if (!system)
        return fail(ErrorCode::NotFound, "this machine has not joined a team system-wide");
    Membership &team = system->team;
    TW_ASSIGN(const HubReply reply,
              ask(post, team, MachineRoute::Baseline, team.key,
                  json::encode(SyncRequest{.report = {.baseline = heldVersion(team)}})));
    TW_ASSIGN(const bool isNew, takeBaseline(team, reply));
    TW_TRY(isNew ? save(*system) : Result<>());
    return SyncReport{.baseline = heldVersion(team), .hasNewBaseline = isNew};
}

} // namespace tw::team
