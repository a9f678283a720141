#include "core/agents/setup/mcpservers.h"

#include "core/agents/setup/configfile.h"
#include "core/agents/setup/ownprogram.h"
#include "core/audit/entryformat.h"
#include "core/audit/redactor.h"
#include "core/json/write.h"

namespace tw {
namespace {

const json::Value &valueAt(const json::Value &root, std::span<const std::string> keys)
{
    return keys.empty() ? root : valueAt(root[keys.front()], keys.subspan(1));
}

json::Value withValueAt(const json::Value &root, std::span<const std::string> keys, const json::Value &value)
{
    return keys.empty() ? value
                        : root.with(keys.front(), withValueAt(root[keys.front()], keys.subspan(1), value));
}

McpServer serverOf(const CodingAgent &agent, const McpConfig &config, const json::Member &entry)
{
    McpServer server{&agent, config, entry.key};
    for (const char *key : {"serverUrl", "httpUrl", "url"})
        server.url = entry.value[key].isString() ? entry.value[key].text() : server.url;
    Strings &words = server.command;
    if (!entry.value["command"].isNull()) {
        std::ranges::transform(entry.value["command"].itemsOrSelf(), std::back_inserter(words),
                               json::plainText);
        std::ranges::transform(entry.value["args"].items(), std::back_inserter(words), json::plainText);
    }
    const auto dashes = std::ranges::find(words, "--");
    const auto option = std::find(std::find(words.begin(), dashes, "mcp"), dashes, "--name");
    if (dashes != words.end() && dashes - option > 1 && ('/' + words.front()).ends_with("/toolwarden")) {
        server.proxiedAs = option[1];
        words.erase(words.begin(), dashes + 1);
    }
    return server;
}

/// The text with the server's entry running `words`.
Result<std::string> withCommand(const McpServer &server, const std::string &text, const Strings &words)
{
    const std::unique_ptr<ConfigText> config = configTextOf(server.config.place.syntax, text);
    TW_ASSIGN(json::Value expected, objectOf(*config));
    Strings keys = server.config.keys;
    keys.push_back(server.name);
    const json::Value entry = valueAt(expected, keys);
    if (serverOf(*server.agent, server.config, {server.name, entry}).command != server.command)
        return fail(ErrorCode::Conflict, "its entry for " + quote(server.name) + " has changed meanwhile");

    json::Object members{{"command", words}};
    if (!entry["command"].isArray())
        members = {{"command", words.front()}, {"args", Strings(words.begin() + 1, words.end())}};
    for (const json::Member &member : members) {
        TW_TRY(config->set(keys, member, "command"));
        expected = withValueAt(expected, keys, valueAt(expected, keys).with(member.key, member.value));
    }
    // The edit is made in the text, so what the agent will read is checked before anything is written.
    if (!isSameButForOrder(objectOf(*config).value_or(json::Value()), expected))
        return invalid("it is laid out in a way that cannot be edited safely");
    return config->text();
}

} // namespace

std::string McpServer::describe() const
{
    std::string text = commandLineOf(json::Object{{"command", command}}).value_or(url);
    Redactor({}).redact(text);
    return text;
}

Result<std::optional<ConfigChange>> McpServer::plan(ConfigChange::Aim aim, const StoreFolder &folder,
                                                    const std::string &proxyName) const
{
    const bool wraps = aim == ConfigChange::Aim::Wrap;
    if (wraps == proxiedAs.has_value())
        return std::nullopt;
    if (command.empty())
        return invalid(quote(name)
                       + " has no command. A remote server needs a bridge to standard input and output, as "
                         "the manual's page on MCP shows");
    Strings words = wraps ? proxyWordsFor(folder, proxyName, agent->about.id) : Strings();
    words.insert(words.end(), command.begin(), command.end());

    ConfigChange change{.agent = agent, .aim = aim, .place = config.place, .server = name};
    const std::string untouched = config.place.path + " was left alone";
    TW_ASSIGN(change.before, readConfigFile(config.place.path).within(untouched));
    TW_ASSIGN(change.after, withCommand(*this, change.before.value_or(""), words).within(untouched));
    return change;
}

std::string McpServer::describeNamesake() const
{
    for (const McpServer &other : findMcpServers().servers) {
        if (other.proxiedAs == name && other.command != command)
            return '`' + other.describe() + "` is proxied as " + quote(name)
                   + " too, and the two will share their pins. If they are different servers, give one "
                     "another name with `toolwarden mcp wrap --name`";
    }
    return {};
}

McpServers findMcpServers(std::span<const CodingAgent *const> agents)
{
    const auto read = [](const ConfigPlace &place) -> Result<json::Value> {
        TW_ASSIGN(const std::optional<std::string> text, readConfigFile(place.path));
        return text ? objectOf(*configTextOf(place.syntax, *text)) : json::Value();
    };
    McpServers found;
    std::map<std::string, json::Value> files;
    for (const CodingAgent *agent : agents) {
        for (const McpConfig &config : agent->mcpConfigs()) {
            const auto [file, isNew] = files.try_emplace(config.place.path);
            if (isNew) {
                const Result<json::Value> value = read(config.place).within(config.place.path);
                if (!value)
                    found.problems.push_back(value.error());
                file->second = value.value_or(json::Value());
            }
            for (const json::Member &entry : valueAt(file->second, config.keys).members())
                found.servers.push_back(serverOf(*agent, config, entry));
        }
    }
    return found;
}

json::Object toJson(const McpServer &server)
{
    return {{"agent", server.agent->about.id},
            {"server", server.name},
            {"proxied", server.proxiedAs.has_value()},
            {"remote", server.command.empty()},
            {"runs", server.describe()},
            {"file", server.config.place.path},
            {"project", known(server.config.project)}};
}

} // namespace tw
