#pragma once

#include "core/policy/agent.h"
#include "core/service/dispatcher.h"

namespace tw::service {

// Each is defined in the file of its name. docs/openapi.yaml describes what they add.

void addAgentRoutes(Routes &routes, Dispatcher &dispatcher);
void addAuditRoutes(Routes &routes, Dispatcher &dispatcher);
void addCheckRoutes(Routes &routes, Dispatcher &dispatcher);
void addNodeRoutes(Routes &routes, Dispatcher &dispatcher);
void addPolicyRoutes(Routes &routes, Dispatcher &dispatcher);

/// AgentField's word for the state of an agent.
std::string_view lifecycleOf(const Agent &agent, bool hasBeenSeen);

} // namespace tw::service
