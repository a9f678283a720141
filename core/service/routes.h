#pragma once

#include "core/policy/agent.h"
#include "core/service/desk.h"

namespace tw::service {

// Each is defined in the file of its name. docs/openapi.yaml describes what they add.

void addAgentRoutes(Routes &routes, Desk &desk);
void addAuditRoutes(Routes &routes, Desk &desk);
void addCheckRoutes(Routes &routes, Desk &desk);
void addNodeRoutes(Routes &routes, Desk &desk);
void addPolicyRoutes(Routes &routes, Desk &desk);

/// AgentField's word for the state of an agent.
std::string_view lifecycleOf(const Agent &agent, bool hasBeenSeen);

} // namespace tw::service
