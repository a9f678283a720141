#include "core/store/team/membership.h"

#include "core/json/parse.h"
#include "core/json/write.h"
#include "core/platform/textreader.h"
#include "core/store/rules/rulestore.h"
#include "core/store/sql/database.h"

namespace tw {
namespace {

/// 0 for none, and for one that the key has not signed.
std::int64_t versionOf(const std::string &signedText, const PublicKey &key)
{
    return PublishedBaseline::verify(signedText, key).value_or(PublishedBaseline()).version;
}

} // namespace

std::string SystemMembership::file()
{
    return systemSettingsFolder() + "/toolwarden/team.json";
}

Result<std::optional<SystemMembership>> SystemMembership::read()
{
    const std::string path = file();
    if (isKnownAbsent(path))
        return std::nullopt;
    TW_ASSIGN(const std::string text, readTextFile(path, maxCallBytes));
    TW_ASSIGN(const json::Value document, json::parse(text).within(path));
    TW_ASSIGN(SystemMembership membership, json::decode<SystemMembership>(document).within(path));
    return membership;
}

std::string SystemMembership::stamp()
{
    const FileStatus status = statusOfFile(file());
    return std::to_string(status.inode) + ' ' + std::to_string(toMilliseconds(status.modified));
}

Result<std::optional<Membership>> MembershipStore::stored()
{
    std::optional<Membership> membership;
    if (m_database.isReadOnly() && !m_database.hasTable("team"))
        return membership;
    TW_TRY(m_database.each("SELECT CAST(membership AS BLOB) FROM team", {}, [&](const SqlRow &row) {
        return json::decodeInto(membership.emplace(), valueOf(row.json(0)))
            .within("the store is damaged: its team");
    }));
    return membership;
}

Result<std::optional<Membership>> MembershipStore::membership()
{
    TW_ASSIGN(std::optional<SystemMembership> system, SystemMembership::read());
    TW_ASSIGN(std::optional<Membership> own, stored());
    if (!system)
        return own;
    Membership &team = system->team;
    const bool isEnrolled = own && own->hubKey == team.hubKey && own->name == team.name;
    team.key = isEnrolled ? own->key : "";
    if (isEnrolled && own->baseline != team.baseline
        && versionOf(own->baseline, team.hubKey) > versionOf(team.baseline, team.hubKey))
        team.baseline = own->baseline;
    return std::move(team);
}

Result<std::shared_ptr<const Baseline>> MembershipStore::baseline()
{
    TW_ASSIGN(const std::optional<Membership> team, membership());
    if (!team || team->baseline.empty())
        return nullptr;
    TW_ASSIGN(
        const PublishedBaseline published,
        PublishedBaseline::verify(team->baseline, team->hubKey).within("the team's baseline cannot be used"));
    const GroupRules &own = published.rulesFor(team->group);
    Baseline baseline{published.version, own.sharing, own.toRules()};
    baseline.rules.storeFolder = m_store.folder().path();
    if (fileExists(SystemMembership::file()))
        baseline.home = accountHomeFolder();
    baseline.entry = EntryId(m_database.integer("SELECT entry FROM team").value_or(std::nullopt).value_or(0));
    return std::make_shared<const Baseline>(std::move(baseline));
}

Result<> MembershipStore::change(const char *action, const std::optional<Membership> &membership,
                                 json::Object details, const Actor &actor)
{
    // As with any rule, the folder says yes before the commit and no only after it.
    TW_TRY(m_database.write([&]() -> Result<> {
        TW_TRY(m_store.folder().writeEnforcement(true));
        TW_ASSIGN(const EntryId entry,
                  Ledger(m_store).appendAdmin(actor, action, membership ? membership->name : "", details));
        TW_TRY(m_database.execute("UPDATE state SET rules_revision = rules_revision + 1"));
        if (!membership)
            return m_database.execute("DELETE FROM team");
        return m_database.execute(
            "INSERT INTO team VALUES (1, ?, ?, '{}') ON CONFLICT DO UPDATE SET membership = "
            "excluded.membership, entry = excluded.entry",
            {json::write(json::encode(*membership)), entry});
    }));
    std::ignore = RuleStore(m_store).mirrorEnforcement();
    return {};
}

Result<> MembershipStore::join(const Membership &membership, const Actor &actor)
{
    TW_TRY(change("team.join", membership, {{"url", membership.url}}, actor));
    return save({});
}

Result<> MembershipStore::adoptBaseline(const Membership &membership, std::int64_t version,
                                        const Actor &actor)
{
    return change("team.baseline", membership, {{"version", version}, {"group", known(membership.group)}},
                  actor);
}

Result<> MembershipStore::followSystem(const Actor &actor)
{
    TW_ASSIGN(const std::optional<Membership> own, stored());
    TW_ASSIGN(const std::optional<Membership> team, membership());
    if (!own || !team || (own->baseline == team->baseline && own->group == team->group))
        return {};
    return adoptBaseline(*team, versionOf(team->baseline, team->hubKey), actor);
}

Result<> MembershipStore::leave(const Actor &actor)
{
    return change("team.leave", std::nullopt, {}, actor);
}

Result<Shipping> MembershipStore::shipping()
{
    Shipping shipping;
    if (m_database.hasTable("team"))
        TW_TRY(m_database.each("SELECT shipping FROM team", {}, [&](const SqlRow &row) {
            return json::decodeInto(shipping, valueOf(row.json(0)));
        }));
    return shipping;
}

/// The hub has the cursor that counts, so this one need not outlast a power cut.
Result<> MembershipStore::save(const Shipping &shipping)
{
    return m_database.writeWithoutSync([&] {
        return m_database.execute("UPDATE team SET shipping = ?", {json::write(json::encode(shipping))});
    });
}

Result<RecordNumber> MembershipStore::firstUnsent()
{
    TW_ASSIGN(const std::optional<Membership> team, membership());
    TW_ASSIGN(const Shipping progress, shipping());
    // The last that was sent stays too, since the hub compares its hash.
    return !team ? std::numeric_limits<RecordNumber>::max() : team->key.empty() ? 0 : progress.sent;
}

} // namespace tw
