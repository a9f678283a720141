#include "app/cli/commands.h"
#include "app/cli/terminal.h"

namespace tw::cli {

void addGenerateCommand(Command root)
{
    root.add("generate", "Print the manual page, or completions for a shell",
             "toolwarden generate bash > toolwarden.bash")
        .handle({"man|bash|zsh", 1, 1}, [root](const Invocation &invocation) -> Result<int> {
            const std::string &kind = invocation.arguments.front();
            if (!isOneOf(kind, {"man", "bash", "zsh"}))
                return invalid(quote(kind) + " is not one of man, bash, zsh");
            printLines((kind == "man"    ? manualPage
                        : kind == "bash" ? bashCompletion
                                         : zshCompletion)(root.synopsis()));
            return exitDone;
        });
}

} // namespace tw::cli
