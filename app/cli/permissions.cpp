#include "app/cli/permissions.h"

#include "app/cli/terminal.h"
#include "core/platform/system.h"

namespace tw::cli {

Result<int> importPermissions(const Invocation &invocation, const std::string &agent,
                              PermissionOptions options)
{
    TW_ASSIGN(const CodingAgent *from, findCodingAgent(agent).within("--from"));
    TW_ASSIGN(const AgentPermissions permissions,
              invocation.setup()->permissions(*from, workingFolder(), invocation.arguments));
    TW_ASSIGN(const auto backend, invocation.openBackend());
    TW_ASSIGN(const PermissionImport import,
              backend->insight().reviewPermissions(permissions, options.forAllAgents));
    std::string summary;
    TW_TRY(backend->rules().edit([&](const Rules &rules) -> Result<ChangeSet> {
        TW_ASSIGN(ChangeSet changes, import.plan(rules, options.tidies));
        summary = summarizeChanges(describeChanges(changes));
        return options.isDryRun ? ChangeSet() : changes;
    }));

    for (const PermissionImport::Item &item : import.items) {
        printLine((item.isImported(options.tidies) ? "+ " : "  ") + padded(nameOf(item.policy.action), 6)
                  + shortened(item.rule, 200)
                  + (item.explanation.empty()
                         ? ""
                         : "  [" + std::string(nameOf(item.remark)) + "] " + item.explanation));
    }
    printLine("Read " + joined(permissions.files, ", ") + ". " + import.describe());
    printLine((options.isDryRun ? "Would import them for " : "Imported them for ")
              + (options.forAllAgents ? "all coding agents" : from->about.title) + ": " + summary + '.');
    for (const std::string &note : import.items.empty() ? Strings() : import.notes)
        printNote(note);
    return exitDone;
}

} // namespace tw::cli
