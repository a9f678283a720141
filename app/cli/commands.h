#pragma once

#include "app/cli/command.h"

// Each is defined in the file of its name.

namespace tw::cli {

void addAgentCommands(Command root);
void addAllowlistCommands(Command root);
void addApprovalCommands(Command root);
void addAuditInsightCommands(Command audit);
void addAuditReadCommands(Command audit);
void addAuditUpkeepCommands(Command audit);
void addCheckCommand(Command root);
void addConfigCommands(Command root);
void addConnectCommands(Command root);
void addExecCommand(Command root);
void addFilterCommand(Command root);
void addGenerateCommand(Command root);
void addHookCommand(Command root);
void addMcpCommand(Command root);
void addPolicyCommands(Command root);
void addPolicyPacksCommand(Command policy);
void addPolicyCheckCommands(Command policy);
void addPolicyHistoryCommands(Command policy);

void addSkillCommands(Command root);

} // namespace tw::cli
