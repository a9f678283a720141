#include "app/cli/commands.h"
#include "core/agents/setup/ownprogram.h"

#include <fcntl.h>

namespace {

using namespace tw;
using namespace tw::cli;

void declareCommands(Command root)
{
    addPolicyCommands(root);
    addAllowlistCommands(root);
    addAgentCommands(root);
    addApprovalCommands(root);
    addConfigCommands(root);
    addCheckCommand(root);
    addExecCommand(root);
    addFilterCommand(root);
    addServeCommand(root);
    addConnectCommands(root);
    addHookCommand(root);
    addMcpCommand(root);
    addSkillCommands(root);
    const Command audit = root.add("audit", "Search, follow and look after the audit trail",
                                   "toolwarden audit search status:error since:2d");
    addAuditReadCommands(audit);
    addAuditUpkeepCommands(audit);
}

Result<int> openWindow(const Invocation &invocation)
{
    const std::string program = programBeside("toolwarden-gui");
    ::execlp(program.c_str(), program.c_str(), "--home", invocation.folder.path().c_str(), nullptr);
    return systemFailure("cannot start " + program);
}

/// If a standard stream is closed, the next file to be opened would take its place and its output.
void occupyStandardStreams()
{
    for (const int stream : {STDIN_FILENO, STDOUT_FILENO, STDERR_FILENO}) {
        if (::fcntl(stream, F_GETFD) < 0)
            ::open("/dev/null", O_RDWR);
    }
}

} // namespace

int main(int argc, char **argv)
{
    occupyStandardStreams();
    try {
        return runCommandLine(Strings(argv + 1, argv + argc), declareCommands, openWindow);
    } catch (const std::exception &error) {
        // Such as running out of memory or threads.
        std::fprintf(stderr, "toolwarden: %s\n", error.what());
        return exitError;
    }
}
