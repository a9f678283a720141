#include "app/cli/entryline.h"

#include "app/cli/terminal.h"
#include "core/audit/entryformat.h"

namespace tw::cli {

void printEntry(const Entry &entry, bool asJson)
{
    if (asJson)
        return printJsonText(toJsonLine(entry));
    std::string status(nameOf(entry.status));
    if (entry.exitCode.value_or(0) != 0)
        status += ' ' + std::to_string(*entry.exitCode);
    const std::string decision =
        entry.decision ? std::string(nameOf(*entry.decision))
                             + (entry.enforced == false && entry.decision != Action::Allow ? "*" : "")
                       : "-";
    printLine(formatClockTime(entry.time, Zone::Local) + (entry.timeIsApproximate ? "~ " : "  ")
              + (entry.machine ? padded(shortened(*entry.machine, 40), 12) + ' ' : "")
              + padded(shortened(entry.caller.value_or("-"), 40), 12) + ' '
              + padded(shortened(entry.function, 40), 14) + ' ' + padded(decision, 5) + ' '
              + padded(status, 9) + ' ' + shortened(summarize(entry), 120));
}

} // namespace tw::cli
