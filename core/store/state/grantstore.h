#pragma once

#include "core/audit/actor.h"
#include "core/audit/entry.h"
#include "core/policy/policy.h"
#include "core/store/storeview.h"

namespace tw {

enum class GrantScope { Retry, Session, Project, Agent };

template<>
struct EnumNames<GrantScope> {
    static constexpr std::array<std::string_view, 4> names{"retry", "session", "project", "agent"};
};

/// A person's yes that also answers later asks of one agent. It never lifts a denial.
struct Grant {
    EntryId id{}; ///< The admin entry that gave it.
    GrantScope scope{};
    std::string agent;
    std::string place; ///< What placeOf() must give for a call.
    Strings askedBy; ///< The policies whose asks it answers. An empty name stands for unmatched calls.
    std::optional<Policy> likeCalls; ///< It allows the calls that are meant. A retry has none.
    std::string what; ///< The call that was allowed, in a line.
    std::string by;
    std::optional<Timestamp> expires;

    /// The call's session or project, or for a retry a hash of the call. Nothing if it has no such place.
    static OptionalText placeOf(const Entry &call, GrantScope scope);

    /// Whether the ask is within its scope, whatever `likeCalls` says.
    bool reaches(const Entry &call, const Strings &askingPolicies) const;
    /// "for the project /srv/shop"
    std::string describeScope() const;
};

json::Object toJson(const Grant &grant);

/// Giving and revoking a grant are recorded in the trail.
class GrantStore : public StoreView {
public:
    using StoreView::StoreView;

    /// Those that have not expired, the newest first.
    Result<std::vector<Grant>> all();
    Result<Grant> add(Grant grant, const Actor &actor);
    Result<> revoke(EntryId id, const Actor &actor);
    /// For a retry. False if another call was quicker.
    Result<bool> useUp(EntryId id);
};

} // namespace tw
