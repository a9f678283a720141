#include "core/team/intake.h"

#include "core/json/parse.h"
#include "core/json/write.h"
#include "core/platform/clock.h"
#include "core/team/chaincheck.h"

#include <re2/re2.h>

using namespace std::chrono_literals;

namespace tw::team {
namespace {

tl::unexpected<Error> forbidden(std::string cause)
{
    return fail(ErrorCode::Forbidden, std::move(cause));
}

template<class T>
Result<T> readRequest(std::string_view body)
{
    if (body.size() > maxRequestBytes)
        return fail(ErrorCode::TooLarge,
                    "the request is larger than the limit of " + formatBytes(maxRequestBytes));
    TW_ASSIGN(const json::Value document, json::parse(body).within("the request"));
    if (const auto version = document["protocol"].integer(); version != protocolVersion)
        return invalid("the machine speaks version " + std::to_string(version.value_or(0))
                       + " of the team's protocol, and the hub version " + std::to_string(protocolVersion)
                       + "; upgrade Toolwarden on the older one");
    return json::decode<T>(document).within("the request");
}

class Intake {
public:
    Intake(Store &store, std::string_view key)
        : m_fleet(store)
        , m_keyHash(hashOfKey(key))
    {
    }

    Result<HubReply> answer(MachineRoute route, std::string_view body)
    {
        TW_ASSIGN(const std::optional<PublicKey> hubKey, m_fleet.publicKey());
        if (!hubKey)
            return fail(ErrorCode::NotFound, "this service is no hub; run `toolwarden team init` on it");
        m_reply.hubKey = *hubKey;
        TW_TRY(route == MachineRoute::Join    ? join(body)
               : route == MachineRoute::Sync  ? sync(body)
               : route == MachineRoute::Leave ? leave()
                                              : readAsSystem(body));
        TW_ASSIGN(m_reply.baselineVersion, m_fleet.latestVersion());
        if (m_reply.baselineVersion > 0 && m_reply.baselineVersion != m_heldBaseline) {
            TW_ASSIGN(m_reply.baseline, m_fleet.signedBaseline(m_reply.baselineVersion));
        }
        return std::move(m_reply);
    }

private:
    Result<Invite> knownInvite()
    {
        TW_ASSIGN(const std::optional<Invite> invite, m_fleet.inviteWith(m_keyHash));
        if (!invite)
            return forbidden("the token is not one of this hub's");
        if (invite->isRevoked)
            return forbidden(invite->machine.empty() ? "the token was revoked" : "this machine was revoked");
        return *invite;
    }

    Result<Invite> usableInvite()
    {
        TW_ASSIGN(Invite invite, knownInvite());
        if (invite.machine.empty() && invite.usesLeft < 1)
            return forbidden("the token has been used");
        if (invite.machine.empty() && invite.expires < now())
            return forbidden("the token expired at " + formatTimestamp(invite.expires));
        return invite;
    }

    Result<Machine> activeMachine()
    {
        TW_ASSIGN(std::optional<Machine> machine, m_fleet.machineWith(m_keyHash));
        if (!machine)
            return forbidden("the key is no machine's of this team");
        if (machine->state != MachineState::Active)
            return forbidden(machine->state == MachineState::Left ? "this machine has left the team"
                                                                  : "this machine was revoked");
        return std::move(*machine);
    }

    Result<> join(std::string_view body)
    {
        TW_TRY(knownInvite());
        TW_ASSIGN(const JoinRequest request, readRequest<JoinRequest>(body));
        TW_ASSIGN(const OptionalText group, groupIfAdmitted(request));
        if (group) {
            m_reply.group = *group;
            return {};
        }
        TW_TRY(usableInvite());
        TW_TRY(checkTeamName(request.name).within("the machine's name"));
        TW_TRY(checkTeamName(request.user).within("the user's name"));
        return m_fleet.write([&] { return admit(request); });
    }

    /// A machine whose answer was lost asks again with the same key, and a token that it has spent.
    Result<OptionalText> groupIfAdmitted(const JoinRequest &request)
    {
        TW_ASSIGN(const auto store, m_fleet.machineWith(request.keyHash));
        if (store && store->state == MachineState::Active && store->name == request.name
            && store->received.number == 0)
            return store->group;
        TW_ASSIGN(const auto system, m_fleet.inviteWith(request.keyHash));
        if (system && !system->isRevoked && !system->machine.empty() && system->machine == request.name)
            return system->group;
        return std::nullopt;
    }

    Result<> admit(const JoinRequest &request)
    {
        constexpr std::size_t mostStoresOfMachine = 1000;
        TW_ASSIGN(Invite invite, usableInvite());
        TW_ASSIGN(const auto sameKey, m_fleet.machineWith(request.keyHash));
        TW_ASSIGN(const auto sameInvite, m_fleet.inviteWith(request.keyHash));
        if (sameKey || sameInvite || request.keyHash.size() != m_keyHash.size())
            return invalid("the request has no new key; joining again makes one");
        const bool enrols = !invite.machine.empty();
        if (enrols && (request.name != invite.machine || request.isSystemWide))
            return forbidden("the key only enrols the stores of " + quote(invite.machine));

        TW_ASSIGN(std::vector<Machine> namesakes, m_fleet.machinesNamed(request.name));
        TW_ASSIGN(const std::vector<Invite> enrolments, m_fleet.invitesFor(request.name));
        std::erase_if(namesakes, [](const Machine &each) { return each.state != MachineState::Active; });
        if (!enrols && (!namesakes.empty() || !std::ranges::all_of(enrolments, &Invite::isRevoked)))
            return fail(ErrorCode::Conflict, "the team has a machine " + quote(request.name)
                                                 + " already; choose another --name, or revoke that one");
        if (namesakes.size() >= mostStoresOfMachine)
            return forbidden("the machine has as many stores as the limit of 1,000");
        m_reply.group = invite.group;
        invite.usesLeft -= enrols ? 0 : 1;
        TW_TRY(m_fleet.save(invite));
        if (request.isSystemWide)
            return m_fleet.save(
                Invite{.keyHash = request.keyHash, .group = invite.group, .machine = request.name});
        TW_ASSIGN(const std::int64_t baseline, m_fleet.latestVersion());
        return m_fleet.save(Machine{.keyHash = request.keyHash,
                                    .name = request.name,
                                    .user = request.user,
                                    .group = invite.group,
                                    .joinedAt = now(),
                                    .lastSeen = now(),
                                    .report = {.baseline = baseline},
                                    .mayBePrunedUpTo = request.records,
                                    .fault = std::ranges::count(namesakes, request.user, &Machine::user) > 0
                                                 ? "its user had another store, which may have been deleted"
                                                 : ""});
    }

    Result<> readAsSystem(std::string_view body)
    {
        TW_ASSIGN(const Invite invite, usableInvite());
        if (invite.machine.empty())
            return forbidden("a token must be used to join first");
        TW_ASSIGN(const SyncRequest request, readRequest<SyncRequest>(body));
        m_heldBaseline = request.report.baseline;
        m_reply.group = invite.group;
        return {};
    }

    Result<> leave()
    {
        return m_fleet.write([&]() -> Result<> {
            TW_ASSIGN(std::optional<Invite> system, m_fleet.inviteWith(m_keyHash));
            // Every user of the machine can read that key, so it takes an admin to end its membership.
            if (system)
                return forbidden("a machine that has joined system-wide stays listed until it is revoked");
            TW_ASSIGN(Machine machine, activeMachine());
            machine.state = MachineState::Left;
            return m_fleet.save(machine);
        });
    }

    Result<> sync(std::string_view body)
    {
        TW_ASSIGN(Machine seen, activeMachine());
        TW_ASSIGN(SyncRequest request, readRequest<SyncRequest>(body));
        if (std::ssize(request.records) > Outbox::mostRecords)
            return fail(ErrorCode::TooLarge,
                        "the batch has more records than the limit of " + grouped(Outbox::mostRecords));
        if (json::write(json::encode(request.report)).size() > 16'384)
            return fail(ErrorCode::TooLarge, "the machine's report is larger than the limit of 16 KiB");
        m_heldBaseline = request.report.baseline;

        // The work on the rows is done before the lock, for which every other machine waits.
        Machine next = seen;
        next.report = request.report;
        next.clockOffset = std::clamp(request.time, Timestamp(), now() + std::chrono::years(1000)) - now();
        if (request.round != seen.round || request.sent != seen.received.number)
            m_reply.refusal = "the batch follows record " + std::to_string(request.sent)
                              + ", and the hub is at record " + std::to_string(seen.received.number)
                              + (request.round == seen.round ? "" : " of another round");
        std::vector<ShippedRow> rows;
        if (m_reply.refusal.empty()) {
            TW_ASSIGN(rows, followChain(next, std::move(request)));
        }
        const auto takeRows = m_fleet.prepareToTake(std::move(rows));
        const bool hasNews = next.report != seen.report || next.received != seen.received
                             || next.round != seen.round || next.fault != seen.fault
                             || now() - seen.lastSeen > 1min
                             || std::chrono::abs(next.clockOffset - seen.clockOffset) > 1min;
        next.lastSeen = now();
        if (hasNews)
            TW_TRY(m_fleet.write([&]() -> Result<> {
                TW_ASSIGN(const Machine current, activeMachine());
                if (current != seen) {
                    m_reply.refusal = "another request or an admin came first";
                    next = current;
                    return {};
                }
                TW_TRY(takeRows());
                return m_fleet.save(next);
            }));
        m_reply.group = next.group;
        m_reply.round = next.round;
        m_reply.sent = next.received.number;
        m_reply.fault = next.fault;
        return {};
    }

    Fleet m_fleet;
    const std::string m_keyHash;
    std::int64_t m_heldBaseline = 0;
    HubReply m_reply;
};

} // namespace

Result<HubReply> answerMachine(Store &store, MachineRoute route, std::string_view key, std::string_view body)
{
    return Intake(store, key).answer(route, body);
}

Result<> checkTeamName(std::string_view name)
{
    static const RE2 plain(R"([\pL\pN_][\pL\pN_.@$\\ -]*)");
    return name.size() <= 100 && RE2::FullMatch({name.data(), name.size()}, plain)
               ? Result<>()
               : invalid(quote(name) + " must be up to 100 letters, digits, dots, hyphens and underscores");
}

} // namespace tw::team
