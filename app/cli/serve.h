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
    const std::optional<std::string> &database;
};

using ServeHandler = Result<int> (*)(const Invocation &, const ServeOptions &);

void addServeCommand(Command root, ServeHandler handler);

} // namespace tw::cli
