#include "app/cli/configchanges.h"

#include "app/cli/terminal.h"
#include "core/platform/streams.h"

namespace tw::cli {

ConfigEditor::ConfigEditor(Command &command)
    : m_isDryRun(command.flag("--dry-run", "Show the change, and make none"))
    , m_isAgreed(command.flag("-y,--yes", "Do not ask, even on a terminal"))
{
}

Result<int> ConfigEditor::run(const Invocation &invocation, std::span<const ConfigChange> changes,
                              std::string done, const std::string &nextStep) const
{
    for (const ConfigChange &change : changes)
        printLines(change.place.path + ":\n" + change.diff());
    if (m_isDryRun)
        return exitDone;
    if (!m_isAgreed && isTerminal(standardInput) && !confirm("Make this change?"))
        return exitNo;
    TW_ASSIGN(const Strings backups, invocation.setup()->apply(changes));
    for (const std::string &backup : backups)
        done += " The earlier file is " + backup;
    printLine(done);
    if (!nextStep.empty())
        printLine(nextStep);
    return exitDone;
}

} // namespace tw::cli
