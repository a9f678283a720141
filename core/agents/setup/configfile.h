#pragma once

#include "core/agents/codingagent.h"
#include "core/agents/setup/configtext.h"

namespace tw {

/// Byte for byte, unlike readTextFile. Nothing if there is no such file.
Result<std::optional<std::string>> readConfigFile(const std::string &path);
std::unique_ptr<ConfigText> configTextOf(ConfigSyntax syntax, std::string text);
Result<json::Value> objectOf(const ConfigText &config);
bool isSameButForOrder(const json::Value &a, const json::Value &b);

/// Null if it is missing or cannot be read, as the agent then takes nothing from it either.
json::Value settingsIn(const std::string &path, ConfigSyntax syntax = ConfigSyntax::JsonWithComments);

/// One of Toolwarden's entries in a config.
struct OwnEntry {
    ConfigText::Path path; ///< Of the whole item, unless that holds other handlers too.
    std::string event;
    std::string command;
    json::Value item;
};

/// The handler's command line if it runs this program's hook for the agent, wherever the program is.
std::optional<std::string> ownCommandIn(const json::Value &handler, const CodingAgent &agent);
std::vector<OwnEntry> ownEntriesIn(const json::Value &config, const CodingAgent &agent);

/// Each event that `connect` hooks.
std::vector<std::pair<std::string_view, HookPhase>> eventsOf(const CodingAgent &agent);

/// A plugin names its command in a line that starts so, as a JSON string and a semicolon.
constexpr std::string_view pluginCommandLead = "const command = ";

} // namespace tw
