#pragma once

#include "core/agents/setup/connection.h"

namespace tw {

/// An MCP server as an agent's config has it.
struct McpServer {
    const CodingAgent *agent = nullptr;
    McpConfig config;
    std::string name;
    Strings command; ///< The server's own, without the proxy's words. Empty for a remote one.
    std::string url;
    std::optional<std::string> proxiedAs; ///< Its name in rules and pins, if it is behind the proxy.

    /// Its command or its URL, secrets hidden.
    std::string describe() const;
    /// `aim` is Wrap or Unwrap. Nothing if it is so already.
    Result<std::optional<ConfigChange>> plan(ConfigChange::Aim aim, const StoreFolder &folder,
                                             const std::string &proxyName) const;
    /// A warning if another command is proxied under its name, and would share its pins. Empty otherwise.
    std::string describeNamesake() const;
};

struct McpServers {
    std::vector<McpServer> servers;
    std::vector<Error> problems; ///< The configs that cannot be read.
};

McpServers findMcpServers(std::span<const CodingAgent *const> agents = codingAgents());

json::Object toJson(const McpServer &server);

} // namespace tw
