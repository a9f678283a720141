#pragma once

#include "app/cli/command.h"

namespace tw::cli {

/// What the commands that edit an agent's config share: their flags, the preview and the question.
class ConfigEditor {
public:
    explicit ConfigEditor(Command &command);

    /// Shows the changes, and makes them unless a flag or the person says not to. Then it prints `done` with
    /// the backups, and `nextStep` if there is one. Returns the exit status.
    Result<int> run(const Invocation &invocation, std::span<const ConfigChange> changes, std::string done,
                    const std::string &nextStep) const;

private:
    const bool &m_isDryRun;
    const bool &m_isAgreed;
};

} // namespace tw::cli
