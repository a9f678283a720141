#pragma once

#include "core/audit/actor.h"
#include "core/rules/publishedbaseline.h"
#include "core/store/store.h"
#include "core/team/protocol.h"

namespace tw {
namespace team {

struct InviteOptions {
    std::int64_t uses = 1;
    Milliseconds lifetime = std::chrono::days(7);
    std::string group;
};

/// What the next baseline is to be.
struct PublishOptions {
    std::string group; ///< Its rules are replaced by the hub's, and those of other groups stay.
    bool observes = false;
    std::optional<Sharing> sharing; ///< Else as the group has it now.
    bool dropsGroup = false; ///< Its machines go back to the rules for all.
    std::optional<std::int64_t> rollsBackTo; ///< In place of all the above.
};

struct HubOverview {
    std::vector<Machine> machines;
    PublishedBaseline latest;
};

/// What an admin does on a hub. Each change is recorded.
class Hub {
public:
    Hub(Store &store, Actor actor)
        : m_store(store)
        , m_actor(std::move(actor))
    {
    }

    /// Makes the signing key, and if asked a certificate that tokens pin.
    Result<PublicKey> init(bool withCertificate);
    Result<HubOverview> overview();
    Result<std::string> invite(const InviteOptions &options);

    /// `name` may also be a token that is not to be used.
    Result<> revoke(const std::string &name);
    Result<> setGroup(const std::string &name, const std::string &group);
    Result<> clearFault(const std::string &name);

    /// The oldest first.
    Result<std::vector<PublishedBaseline>> baselines();
    Result<PublishedBaseline> plan(const PublishOptions &options);
    /// It fails with Conflict if another was published since it was planned.
    Result<> publish(PublishedBaseline baseline);

private:
    Result<PublicKey> publicKey();
    Result<PublishedBaseline> baseline(std::int64_t version);
    Result<> changeMachine(const char *action, const std::string &name, const json::Object &details,
                           const std::function<void(Machine &)> &change,
                           const std::function<void(Invite &)> &changeEnrolment);
    /// Runs `work` and records it.
    Result<> act(const char *action, const std::string &subject, const json::Object &details,
                 const std::function<Result<>(Fleet &)> &work);

    Store &m_store;
    const Actor m_actor;
};

/// The SHA-256 of the certificate that `team init` made; nothing if it made none.
std::optional<Digest> certificateOfHub(const StoreFolder &folder);

constexpr Milliseconds usualQuietTime = std::chrono::days(3);
/// What an admin should look into, the gravest first.
Strings concernsAbout(const Machine &machine, std::int64_t latestBaseline,
                      Milliseconds quietAfter = usualQuietTime);
json::Object toJson(const Machine &machine, const Strings &concerns);

} // namespace team

TW_JSON_FIELDS(team::InviteOptions, uses, lifetime, group);
TW_JSON_FIELDS(team::PublishOptions, group, observes, sharing, drops_group, rolls_back_to);
TW_JSON_FIELDS(team::HubOverview, machines, latest);

} // namespace tw
