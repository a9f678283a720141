#include "app/cli/commands.h"
#include "core/agents/setup/ownprogram.h"
#include "core/platform/child.h"

namespace {

using namespace tw;
using namespace tw::cli;

void declareCommands(Command root)
{
    addAllCommands(root, [](const Invocation &invocation, const ServeOptions &) -> Result<int> {
        return fail(invocation.network().error());
    });
}

Result<int> openWindow(const Invocation &invocation)
{
    Strings words{programBeside("toolwarden-gui"), "--home", invocation.folder.path()};
    if (invocation.hub)
        words.insert(words.end(), {"--hub", *invocation.hub});
    return fail(replaceProcessWith(words));
}

} // namespace

int main(int argc, char **argv)
{
    // A hook starts for every call, and declaring the other commands would slow it.
    const int first = argc > 3 && isOneOf(argv[1], {"--home", "--system-settings"}) ? 3 : 1;
    const bool isHook = first < argc && std::string_view(argv[first]) == "hook";
    return runProgram(argc, argv, isHook ? addHookCommand : declareCommands, openWindow);
}
