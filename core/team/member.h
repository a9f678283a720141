#pragma once

#include "core/store/store.h"
#include "core/store/team/membership.h"
#include "core/team/post.h"
#include "core/team/protocol.h"

// A machine's side of a team.

namespace tw::team {

struct JoinOptions {
    std::string url;
    std::string token;
    std::string name;
};

Result<> join(Store &store, const JoinOptions &options, const Actor &actor, const Post &post);
/// The store leaves whether or not the hub can be told. Returns why it could not be, if so.
Result<std::optional<Error>> leave(Store &store, const Actor &actor, const Post &post);

struct SyncReport {
    std::int64_t records = 0;
    std::int64_t baseline = 0;
    bool hasNewBaseline = false;
    std::string fault; ///< What the hub holds against the chain.
};

/// Takes the baseline, and sends what the hub lacks. If the baseline is refused, nothing is sent.
Result<SyncReport> sync(Store &store, const Post &post);

// For root: the same for every user of the machine. `stores` is as in SystemMembership.
Result<> joinSystemWide(const JoinOptions &options, const std::string &stores, const Post &post);
Result<> leaveSystemWide();
Result<SyncReport> syncSystemBaseline(const Post &post);

} // namespace tw::team
