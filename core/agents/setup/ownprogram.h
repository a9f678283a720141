#pragma once

#include "core/rules/packs.h"
#include "core/store/storefolder.h"

namespace tw {

/// The full path of `toolwarden` or `toolwarden-gui` beside the running program.
std::string programBeside(const char *name = "toolwarden");

/// For another program to run: nothing in it depends on the environment, which agents clean.
Strings argumentsFor(const StoreFolder &folder);

OwnFiles ownFiles();

/// For a person to run: as short as will work.
std::string commandLineFor(const StoreFolder &folder);

/// What goes before a server's command to run it behind the proxy.
Strings proxyWordsFor(const StoreFolder &folder, const std::string &server, const std::string &agent);

/// The part of a client's config that runs `command` behind the proxy, in the form that most share.
std::string mcpConfigSnippet(const StoreFolder &folder, const std::string &server, const std::string &agent,
                             const Strings &command);

} // namespace tw
