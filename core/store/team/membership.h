#pragma once

#include "core/audit/actor.h"
#include "core/rules/publishedbaseline.h"
#include "core/store/storeview.h"

namespace tw {

/// The team that a store belongs to.
struct Membership {
    std::string url;
    PublicKey hubKey{};
    std::optional<Digest> certificate; ///< Pinned in place of a certificate authority.
    std::string name;
    std::string key; ///< For the hub's routes for machines. Empty until the store has enrolled.
    std::string group;
    std::string baseline; ///< As it was signed. Empty if none has been published.
};
TW_JSON_FIELDS(Membership, url, hub_key, certificate, name, key, group, baseline);

/// A membership in the system's settings, which holds for every store on the machine. Its key only enrols
/// them.
struct SystemMembership {
    Membership team;
    std::string stores; ///< The folder that has a store for each user. Empty for their home folders.

    static std::string file();
    /// Nothing if there is no such file.
    static Result<std::optional<SystemMembership>> read();
    /// Changes whenever that file does.
    static std::string stamp();
};
TW_JSON_FIELDS(SystemMembership, team, stores);

/// How far a store's chain has reached the hub.
struct Shipping {
    std::int64_t round = 0; ///< The hub starts another when it has the chain sent again from its start.
    RecordNumber sent = 0;
    std::optional<Timestamp> syncedAt;
    // Of the latest sync, if it failed.
    std::string problem;
    std::string outage; ///< The hub could not be reached, which is no news to it once it can.

    bool operator==(const Shipping &) const = default;
};
TW_JSON_FIELDS(Shipping, round, sent, synced_at, problem, outage);

class MembershipStore : public StoreView {
public:
    using StoreView::StoreView;

    /// The system's if there is one, with this store's own key and the newer of their baselines.
    Result<std::optional<Membership>> membership();
    /// Null without one.
    Result<std::shared_ptr<const Baseline>> baseline();

    /// Each records an admin entry, and changes the rules.
    Result<> join(const Membership &membership, const Actor &actor);
    Result<> adoptBaseline(const Membership &membership, std::int64_t version, const Actor &actor);
    Result<> leave(const Actor &actor);
    /// Adopts the system's baseline and group if root has renewed them. They hold without this, but neither
    /// the trail nor an open window would learn of it.
    Result<> followSystem(const Actor &actor);

    Result<Shipping> shipping();
    Result<> save(const Shipping &shipping);
    /// The record from which on nothing may be pruned, since the hub does not have it yet.
    Result<RecordNumber> firstUnsent();

private:
    Result<std::optional<Membership>> stored();
    Result<> change(const char *action, const std::optional<Membership> &membership, json::Object details,
                    const Actor &actor);
};

} // namespace tw
