#include "core/team/teamstatus.h"

#include "core/platform/clock.h"
#include "core/store/trail/ledger.h"

namespace tw::team {
namespace {

std::string describeWithheld(Sharing sharing)
{
    constexpr std::array texts{
        "Arguments, folders, paths, hosts, reasons, results, errors, prompts and replies.",
        "Results, errors, prompts and replies.", "Nothing that is in the trail."};
    return texts.at(std::size_t(sharing));
}

constexpr const char *alwaysShared =
    "This machine's name, your account's name and home folder, Toolwarden's version, the time, which agents "
    "are "
    "installed and hooked, and a hash of each record. Rows from before you joined are sent too.";

} // namespace

std::string describeShared(Sharing sharing)
{
    constexpr std::array more{
        " Of a change that you make, only its kind.",
        " Also its arguments, folder, paths, hosts and reason, and the changes that you make to rules, notes "
        "and "
        "settings. Secrets are redacted as they are here.",
        " Also its arguments, folder, paths, hosts, reason, result and error, your prompts, the agents' "
        "replies, and "
        "the changes that you make to rules, notes and settings. Secrets are redacted as they are here."};
    return std::string("Each call's time, agent, session, tool, tags, kinds of effect, decision and status.")
           + more.at(std::size_t(sharing));
}

Result<std::optional<TeamStatus>> TeamStatus::of(Store &store)
{
    MembershipStore membership(store);
    TW_ASSIGN(const std::optional<Membership> team, membership.membership());
    if (!team)
        return std::nullopt;
    TeamStatus status{team->url, team->name, team->group, fileExists(SystemMembership::file())};
    status.certificate = team->certificate;
    TW_ASSIGN(const auto baseline, membership.baseline());
    if (baseline) {
        status.baseline = baseline->version;
        status.mode = baseline->rules.settings.mode;
        status.sharing = baseline->sharing;
    }
    TW_ASSIGN(status.shipping, membership.shipping());
    TW_ASSIGN(const Checkpoint end, Ledger(store).end());
    status.unsent = std::max<std::int64_t>(0, end.number - status.shipping.sent);
    return status;
}

std::vector<std::pair<std::string, std::string>> TeamStatus::facts() const
{
    std::vector<std::pair<std::string, std::string>> all{
        {"Hub", hub},
        {"Machine", name + (group.empty() ? "" : ", in the group " + group)
                        + (isSystemWide ? ", joined system-wide" : "")},
        {"Baseline", baseline == 0 ? "none yet"
                                   : "version " + std::to_string(baseline)
                                         + (mode == Mode::Observe ? ", which only observes" : ", enforced")},
        {"Last sync", (shipping.syncedAt ? formatAge(*shipping.syncedAt) : "never")
                          + (unsent > 0 ? "; " + counted(unsent, "record") + " not yet sent" : "")},
        {"Problem", shipping.problem + shipping.outage},
        {"Shared", describeShared(sharing)},
        {"Also shared", alwaysShared},
        {"Stays here", describeWithheld(sharing)}};
    std::erase_if(all, [](const auto &fact) { return fact.second.empty(); });
    return all;
}

json::Object toJson(const TeamStatus &status)
{
    const Shipping &shipping = status.shipping;
    return {{"joined", true},
            {"hub", status.hub},
            {"name", status.name},
            {"group", known(status.group)},
            {"system_wide", status.isSystemWide},
            {"baseline", status.baseline},
            {"mode", nameOf(status.mode)},
            {"share", nameOf(status.sharing)},
            {"last_sync", known(shipping.syncedAt ? formatTimestamp(*shipping.syncedAt) : "")},
            {"unsent", status.unsent},
            {"problem", known(shipping.problem + shipping.outage)}};
}

} // namespace tw::team
