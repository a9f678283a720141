#pragma once

#include "app/cli/command.h"

namespace tw::cli {

struct ServeOptions {
    const std::optional<std::string> &port;
    const bool &noAuth;
    const std::optional<std::string> &host;
    const std::optional<std::string> &certificate;
    const std::optional<std::string> &key;
    const std::optional<std::string> &timeout;
};

using ServeHandler = Result<int> (*)(const Invocation &, const ServeOptions &);

void addServeCommand(Command root, ServeHandler handler);

/// Becomes toolwarden-serve, with the same options.
Result<int> handOverToService(const Invocation &invocation, const ServeOptions &given);

} // namespace tw::cli
