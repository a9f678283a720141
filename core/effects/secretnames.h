#pragma once

#include "core/effects/paths.h"

namespace tw::effects {

// Which files and variables hold credentials, going by the names in resources/secrets.yaml.

/// Also true of a pattern that picks such files out, such as `src/**/.env*`.
bool isSecretFile(std::string_view path, const FileSystem &files);
/// Whether a secret file has lines of `NAME=value`, whose names give nothing away.
bool holdsVariables(std::string_view path);
bool isSecretVariable(std::string_view name);
/// Whether a search of the environment for this expression would show a secret variable.
bool findsSecretVariable(std::string_view expression);

} // namespace tw::effects
