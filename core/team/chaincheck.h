#pragma once

#include "core/team/protocol.h"

namespace tw::team {

/// Checks each link of a batch that follows what the hub has, moves the machine on, and returns its rows.
///
/// A chain that does not go on from the hub's last hash starts a new round, in which it is sent again from
/// its start. After any other fault the rows are still taken, since they are the evidence.
Result<std::vector<ShippedRow>> followChain(Machine &machine, SyncRequest request);

} // namespace tw::team
