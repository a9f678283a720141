#pragma once

#include "app/cli/serve.h"

// Each is defined in the file of its name or its subject.

namespace tw::cli {

void addAllCommands(Command root, ServeHandler serve);

void addAgentCommands(Command root);
void addAllowlistCommands(Command root);
void addApprovalCommands(Command root);
void addAuditForwardCommand(Command audit);
void addAuditInsightCommands(Command audit);
void addAuditNoteCommand(Command audit);
void addAuditReadCommands(Command audit);
void addAuditUpkeepCommands(Command audit);
void addCheckCommand(Command root);
void addConfigCommands(Command root);
void addConnectCommands(Command root);
void addExecCommand(Command root);
void addFilterCommand(Command root);
void addFindingCommands(Command root);
void addGenerateCommand(Command root);
void addHookCommand(Command root);
void addHubCommands(Command team);
void addMcpAdminCommands(Command mcp);
void addMcpCommand(Command root);
void addPastAskCommands(Command approvals);
void addPolicyCommands(Command root);
void addPolicyPacksCommand(Command policy);
void addPolicyCheckCommands(Command policy);
void addPolicyHistoryCommands(Command policy);

void addSessionCommands(Command root);
void addSetupCommand(Command root);
void addSkillCommands(Command root);
void addTeamCommands(Command root);

} // namespace tw::cli
