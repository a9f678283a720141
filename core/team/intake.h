#pragma once

#include "core/team/protocol.h"

namespace tw::team {

/// The hub's answer to a machine's request. A key that may not make it fails with Forbidden.
Result<HubReply> answerMachine(Store &store, MachineRoute route, std::string_view key, std::string_view body);

/// A machine's, a user's or a group's name.
Result<> checkTeamName(std::string_view name);

} // namespace tw::team
