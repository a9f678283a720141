#include "app/cli/commands.h"

namespace tw::cli {

void addAllCommands(Command root, ServeHandler serve)
{
    addFindingCommands(root);
    addSessionCommands(root);
    addSetupCommand(root);
    addPolicyCommands(root);
    addAllowlistCommands(root);
    addAgentCommands(root);
    addApprovalCommands(root);
    addConfigCommands(root);
    addCheckCommand(root);
    addExecCommand(root);
    addFilterCommand(root);
    addServeCommand(root, serve);
    addConnectCommands(root);
    addHookCommand(root);
    addMcpCommand(root);
    addSkillCommands(root);
    addTeamCommands(root);
    const Command audit = root.add("audit", "Search, follow and look after the audit trail",
                                   "toolwarden audit search status:error since:2d")
                              .withHub();
    addAuditReadCommands(audit);
    addAuditUpkeepCommands(audit);
    addAuditInsightCommands(audit);
    addAuditNoteCommand(audit);
    addAuditForwardCommand(audit);
    addGenerateCommand(root);
}

} // namespace tw::cli
