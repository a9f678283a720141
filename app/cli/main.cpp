#include "app/cli/commands.h"
#include "app/cli/serve.h"
#include "core/agents/setup/ownprogram.h"
#include "core/platform/child.h"

namespace {

using namespace tw;
using namespace tw::cli;

void declareCommands(Command root)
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
    addServeCommand(root, handOverToService);
    addConnectCommands(root);
    addHookCommand(root);
    addMcpCommand(root);
    addSkillCommands(root);
    const Command audit = root.add("audit", "Search, follow and look after the audit trail",
                                   "toolwarden audit search status:error since:2d");
    addAuditReadCommands(audit);
    addAuditUpkeepCommands(audit);
    addAuditInsightCommands(audit);
    addAuditNoteCommand(audit);
    addGenerateCommand(root);
}

Result<int> openWindow(const Invocation &invocation)
{
    return fail(replaceProcessWith({programBeside("toolwarden-gui"), "--home", invocation.folder.path()}));
}

} // namespace

int main(int argc, char **argv)
{
    // A hook starts for every call, and declaring the other commands would slow it.
    const int first = argc > 3 && std::string_view(argv[1]) == "--home" ? 3 : 1;
    const bool isHook = first < argc && std::string_view(argv[first]) == "hook";
    return runProgram(argc, argv, isHook ? addHookCommand : declareCommands, openWindow);
}
