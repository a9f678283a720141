#pragma once

#include "core/gate/gate.h"
#include "core/platform/child.h"

namespace tw::mcp {

struct ProxyOptions {
    std::string server;
    std::string agent;
    Strings command;
    std::function<void(const Error &)> warn;
};

/// Stands between the client on standard input and output and the server that it starts, until that ends.
Result<ChildExit> runProxy(Gate &gate, const ProxyOptions &options);

} // namespace tw::mcp
