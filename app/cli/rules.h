#pragma once

#include "app/cli/command.h"
#include "core/rules/changeset.h"

// What the commands about rules share.
namespace tw::cli {

const std::optional<std::string> &addVersionOption(Command command);
/// Today's rules, or those of the version that the option names.
Result<Rules> loadRulesAt(const Invocation &invocation, const std::optional<std::string> &version);

struct PeriodOptions {
    explicit PeriodOptions(Command command);
    Result<TimeSpan> read() const;

    const std::optional<std::string> &since;
    const std::optional<std::string> &until;
};

void printChanges(const std::vector<ChangeNote> &notes);

} // namespace tw::cli
