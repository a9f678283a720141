#include "core/team/hub.h"

#include "core/agents/knownagent.h"
#include "core/platform/clock.h"
#include "core/platform/outputfile.h"
#include "core/platform/supervisedcommand.h"
#include "core/platform/textreader.h"
#include "core/store/rules/rulestore.h"
#include "core/team/intake.h"

#include <QByteArray>

using namespace std::chrono_literals;

namespace tw::team {
namespace {

/// Machines know it by its hash, so it stands for any name and outlasts the hub.
Result<> makeCertificate(const std::string &path)
{
    std::string output;
    TW_ASSIGN(const int status, runSupervised({"openssl", "req", "-x509", "-newkey", "ec", "-pkeyopt",
                                               "ec_paramgen_curve:P-256", "-nodes", "-days", "36500", "-subj",
                                               "/O=Toolwarden hub/CN=*", "-keyout", "-"},
                                              {}, {[&](std::string_view text) { output += text; }})
                                    .within("the certificate needs the program openssl"));
    const std::size_t start = output.find("-----BEGIN");
    if (status != 0 || start == std::string::npos)
        return fail(ErrorCode::Storage,
                    "openssl could not make a certificate, and ended with status " + std::to_string(status));
    return writeFile(path, output.substr(start));
}

Result<SigningKey> readSigningKey(const StoreFolder &folder)
{
    TW_ASSIGN(const std::string text,
              readTextFile(folder.hubKey(), 1024).within("only the store where `team init` ran can sign"));
    const std::optional<Digest> seed = digestFromHex(trimmed(text));
    if (!seed)
        return fail(ErrorCode::Damaged, folder.hubKey() + " holds no key");
    return SigningKey(*seed);
}

} // namespace

Result<> Hub::act(const char *action, const std::string &subject, const json::Object &details,
                  const std::function<Result<>(Fleet &)> &work)
{
    Fleet fleet(m_store);
    return fleet.write([&]() -> Result<> {
        TW_TRY(work(fleet));
        return m_store.transaction([&]() -> Result<> {
            TW_TRY(Ledger(m_store).appendAdmin(m_actor, action, subject, details));
            return {};
        });
    });
}

Result<PublicKey> Hub::publicKey()
{
    TW_ASSIGN(const std::optional<PublicKey> key, Fleet(m_store).publicKey());
    if (!key)
        return fail(ErrorCode::NotFound, "this store is no hub; `toolwarden team init` makes it one");
    return *key;
}

Result<PublicKey> Hub::init(bool withCertificate)
{
    const StoreFolder &folder = m_store.folder();
    const SigningKey::Seed seed = SigningKey::randomSeed();
    const PublicKey key = SigningKey(seed).publicKey();
    TW_TRY(act("team.init", {}, {{"public_key", toHex(key)}}, [&](Fleet &fleet) -> Result<> {
        TW_ASSIGN(const std::optional<PublicKey> present, fleet.publicKey());
        if (present)
            return fail(ErrorCode::Conflict,
                        "this store is a hub already, and a new key would cut its machines off");
        TW_TRY(withCertificate ? makeCertificate(folder.hubCertificate()) : Result<>());
        TW_TRY(writeFile(folder.hubKey(), toHex(seed) + '\n'));
        return fleet.found(key);
    }));
    return key;
}

Result<PublishedBaseline> Hub::baseline(std::int64_t version)
{
    TW_ASSIGN(const PublicKey key, publicKey());
    if (version == 0)
        return PublishedBaseline();
    TW_ASSIGN(const std::string text, Fleet(m_store).signedBaseline(version));
    return PublishedBaseline::verify(text, key).within("baseline " + std::to_string(version));
}

Result<HubOverview> Hub::overview()
{
    TW_TRY(publicKey());
    Fleet fleet(m_store);
    HubOverview all;
    TW_ASSIGN(const std::int64_t version, fleet.latestVersion());
    TW_ASSIGN(all.latest, baseline(version));
    TW_ASSIGN(all.machines, fleet.machines());
    return all;
}

Result<std::string> Hub::invite(const InviteOptions &options)
{
    TW_ASSIGN(const PublicKey key, publicKey());
    if (options.uses < 1 || options.lifetime <= 0s || options.lifetime > std::chrono::years(10))
        return invalid("an invite needs at least one use, and a time of up to ten years");
    TW_TRY(options.group.empty() ? Result<>() : checkTeamName(options.group).within("the group"));
    const Token token{makeKey(), key, certificateOfHub(m_store.folder())};
    const Invite invite{hashOfKey(token.key), options.group, options.uses, now() + options.lifetime};
    TW_TRY(act("team.invite", options.group,
               {{"uses", options.uses}, {"expires", formatTimestamp(invite.expires)}},
               [&](Fleet &fleet) { return fleet.save(invite); }));
    return token.text();
}

Result<> Hub::changeMachine(const char *action, const std::string &name, const json::Object &details,
                            const std::function<void(Machine &)> &change,
                            const std::function<void(Invite &)> &changeEnrolment)
{
    TW_TRY(publicKey());
    return act(action, name, details, [&](Fleet &fleet) -> Result<> {
        TW_ASSIGN(std::vector<Machine> stores, fleet.machinesNamed(name));
        TW_ASSIGN(std::vector<Invite> enrolments, fleet.invitesFor(name));
        if (stores.empty() && enrolments.empty())
            return fail(ErrorCode::NotFound, "there is no machine " + quote(name));
        for (Machine &machine : stores) {
            change(machine);
            TW_TRY(fleet.save(machine));
        }
        for (Invite &enrolment : enrolments) {
            changeEnrolment(enrolment);
            TW_TRY(fleet.save(enrolment));
        }
        return {};
    });
}

Result<> Hub::revoke(const std::string &name)
{
    const Result<Token> token = Token::parse(name);
    if (!token)
        return changeMachine(
            "team.revoke", name, {}, [](Machine &machine) { machine.state = MachineState::Revoked; },
            [](Invite &enrolment) { enrolment.isRevoked = true; });
    return act("team.revoke", "a token", {}, [&](Fleet &fleet) -> Result<> {
        TW_ASSIGN(std::optional<Invite> invite, fleet.inviteWith(hashOfKey(token->key)));
        if (!invite)
            return fail(ErrorCode::NotFound, "the token is not one of this hub's");
        invite->isRevoked = true;
        return fleet.save(*invite);
    });
}

Result<> Hub::setGroup(const std::string &name, const std::string &group)
{
    TW_TRY(group.empty() ? Result<>() : checkTeamName(group).within("the group"));
    const auto move = [&](auto &member) { member.group = group; };
    return changeMachine("team.group", name, {{"group", known(group)}}, move, move);
}

Result<> Hub::clearFault(const std::string &name)
{
    return changeMachine(
        "team.clear", name, {}, [](Machine &machine) { machine.fault.clear(); }, [](Invite &) {});
}

Result<std::vector<PublishedBaseline>> Hub::baselines()
{
    TW_TRY(publicKey());
    TW_ASSIGN(const std::int64_t latest, Fleet(m_store).latestVersion());
    std::vector<PublishedBaseline> all;
    for (std::int64_t version = 1; version <= latest; ++version) {
        TW_ASSIGN(all.emplace_back(), baseline(version));
    }
    return all;
}

Result<PublishedBaseline> Hub::plan(const PublishOptions &options)
{
    TW_TRY(publicKey());
    TW_ASSIGN(const std::int64_t latest, Fleet(m_store).latestVersion());
    TW_ASSIGN(PublishedBaseline next, baseline(options.rollsBackTo.value_or(latest)));
    next.version = latest + 1;
    if (options.rollsBackTo)
        return next;
    TW_TRY(options.group.empty() ? Result<>() : checkTeamName(options.group).within("the group"));

    TW_ASSIGN(const Rules rules, RuleStore(m_store).load());
    GroupRules group = GroupRules::of(rules);
    group.group = options.group;
    group.sharing = options.sharing.value_or(next.rulesFor(options.group).sharing);
    group.settings.mode = options.observes ? Mode::Observe : group.settings.mode;
    // A machine's own word on an agent's tags must not free it from the baseline's policies.
    for (const KnownAgent *agent : knownAgents()) {
        if (!rules.findAgent(agent->about.id))
            group.agents.push_back({agent->about.id, tagsOfCodingAgent(agent->about.id)});
    }
    const bool hadRules =
        std::erase_if(next.groups, [&](const GroupRules &each) { return each.group == options.group; }) > 0;
    if (options.dropsGroup && !hadRules)
        return fail(ErrorCode::NotFound,
                    "the baseline has no rules of their own for the group " + quote(options.group));
    if (!options.dropsGroup)
        next.groups.push_back(std::move(group));
    std::ranges::sort(next.groups, {}, &GroupRules::group);
    return next;
}

Result<> Hub::publish(PublishedBaseline baseline)
{
    TW_ASSIGN(const PublicKey teamKey, publicKey());
    TW_ASSIGN(const SigningKey key, readSigningKey(m_store.folder()));
    if (key.publicKey() != teamKey)
        return fail(ErrorCode::Conflict, m_store.folder().hubKey() + " is not this team's key");
    baseline.time = now();
    baseline.by = m_actor.name;
    return act("team.publish", std::to_string(baseline.version), {{"version", baseline.version}},
               [&](Fleet &fleet) -> Result<> {
                   TW_ASSIGN(const std::int64_t latest, fleet.latestVersion());
                   if (baseline.version != latest + 1)
                       return fail(ErrorCode::Conflict,
                                   "baseline " + std::to_string(latest) + " was published in the meantime");
                   return fleet.addBaseline(baseline.version, baseline.signedWith(key));
               });
}

std::optional<Digest> certificateOfHub(const StoreFolder &folder)
{
    constexpr std::string_view opening = "-----BEGIN CERTIFICATE-----";
    const std::string pem = readTextFile(folder.hubCertificate(), 1 << 20).value_or("");
    if (!contains(pem, opening))
        return std::nullopt;
    const std::string rest = pem.substr(pem.find(opening) + opening.size());
    return Sha256()
        .add(QByteArray::fromBase64(QByteArray::fromStdString(rest.substr(0, rest.find('-')))).toStdString())
        .digest();
}

Strings concernsAbout(const Machine &machine, std::int64_t latestBaseline, Milliseconds quietAfter)
{
    Strings concerns;
    if (!machine.fault.empty())
        concerns.push_back(machine.fault);
    if (machine.state == MachineState::Left)
        concerns.emplace_back("it has left the team");
    if (machine.state != MachineState::Active)
        return concerns;
    const MachineReport &report = machine.report;
    if (!report.unhookedAgents.empty())
        concerns.push_back("not hooked: " + joined(report.unhookedAgents, ", "));
    if (now() - machine.lastSeen > quietAfter)
        concerns.push_back("quiet since " + formatAge(machine.lastSeen));
    if (report.baseline != latestBaseline)
        concerns.push_back("it runs baseline " + std::to_string(report.baseline) + ", not "
                           + std::to_string(latestBaseline));
    if (!report.problem.empty())
        concerns.push_back("it reports: " + report.problem);
    if (std::chrono::abs(machine.clockOffset) > 5min)
        concerns.push_back("its clock is " + formatDuration(std::chrono::abs(machine.clockOffset))
                           + (machine.clockOffset > 0s ? " ahead" : " behind"));
    return concerns;
}

json::Object toJson(const Machine &machine, const Strings &concerns)
{
    return {{"name", machine.name},
            {"user", machine.user},
            {"group", known(machine.group)},
            {"state", nameOf(machine.state)},
            {"last_seen", formatTimestamp(machine.lastSeen)},
            {"baseline", machine.report.baseline},
            {"agents", machine.report.agents},
            {"unhooked_agents", machine.report.unhookedAgents},
            {"version", machine.report.version},
            {"chain", machine.fault.empty() ? "sound" : "broken"},
            {"checkpoint", machine.received.toString()},
            {"concerns", concerns}};
}

} // namespace tw::team
