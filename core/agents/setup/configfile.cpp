#include "core/agents/setup/configfile.h"

#include "core/audit/entryformat.h"
#include "core/platform/file.h"
#include "core/shell/programs.h"

namespace tw {

Result<std::optional<std::string>> readConfigFile(const std::string &path)
{
    if (isKnownAbsent(path))
        return std::nullopt;
    TW_ASSIGN(std::string bytes, readFileBytes(path));
    return bytes;
}

std::unique_ptr<ConfigText> configTextOf(ConfigSyntax syntax, std::string text)
{
    if (syntax == ConfigSyntax::Yaml)
        return yamlConfigText(std::move(text));
    if (syntax == ConfigSyntax::Toml)
        return tomlConfigText(std::move(text));
    return jsonConfigText(std::move(text),
                          syntax == ConfigSyntax::Json ? Comments::Refused : Comments::Allowed);
}

json::Value settingsIn(const std::string &path, ConfigSyntax syntax)
{
    const std::optional<std::string> text = readConfigFile(path).value_or(std::nullopt);
    return text ? configTextOf(syntax, *text)->value().value_or(json::Value()) : json::Value();
}

Result<json::Value> objectOf(const ConfigText &config)
{
    TW_ASSIGN(json::Value value, config.value());
    if (!value.isObject())
        return invalid("it holds " + std::string(value.typeName()) + ", not an object");
    return value;
}

bool isSameButForOrder(const json::Value &a, const json::Value &b)
{
    if (a.isArray() && b.isArray())
        return std::ranges::equal(a.items(), b.items(), isSameButForOrder);
    if (!a.isObject() || a.members().size() != b.members().size())
        return a == b;
    return std::ranges::all_of(
        a.members(), [&](const json::Member &each) { return isSameButForOrder(each.value, b[each.key]); });
}

std::optional<std::string> ownCommandIn(const json::Value &handler, const CodingAgent &agent)
{
    std::string command(trimmed(handler["command"].text()));
    if (!handler["args"].items().empty())
        command = shellQuoted(command) + ' ' + *commandLineOf(json::Object{{"command", handler["args"]}});
    // A line that does more than that is the user's own.
    shell::Allowance allowance(command.size());
    const shell::Script script = shell::parse(command, allowance);
    if (script.commands.size() != 1 || script.commands.front().words.size() < 3)
        return std::nullopt;
    const shell::Words &words = script.commands.front().words;
    const bool isOwn = shell::programOf(words) == "toolwarden"
                       && shell::joinedWords(words).ends_with(" hook " + agent.about.id);
    return isOwn ? std::optional(command) : std::nullopt;
}

std::vector<OwnEntry> ownEntriesIn(const json::Value &config, const CodingAgent &agent)
{
    std::vector<OwnEntry> entries;
    for (const auto &[event, list] : config["hooks"].members()) {
        for (std::size_t i = 0; i < list.items().size(); ++i) {
            const json::Value &item = list.items()[i];
            const std::span handlers = item.find("hooks") ? item["hooks"].items() : std::span(&item, 1);
            for (std::size_t j = 0; j < handlers.size(); ++j) {
                const std::optional<std::string> command = ownCommandIn(handlers[j], agent);
                if (command && handlers.size() == 1)
                    entries.push_back({{"hooks", event, i}, event, *command, item});
                else if (command)
                    entries.push_back({{"hooks", event, i, "hooks", j}, event, *command, item});
            }
        }
    }
    return entries;
}

std::vector<std::pair<std::string_view, HookPhase>> eventsOf(const CodingAgent &agent)
{
    std::vector<std::pair<std::string_view, HookPhase>> events;
    for (const std::string_view event : agent.hook.beforeEvents)
        events.emplace_back(event, HookPhase::BeforeCall);
    for (const std::string_view event : agent.hook.afterEvents)
        events.emplace_back(event, HookPhase::AfterCall);
    for (const std::string_view event : agent.hook.endOfTurnEvents)
        events.emplace_back(event, HookPhase::EndOfTurn);
    const auto &[start, prompt, end] = agent.hook.sessionEvents;
    events.insert(
        events.end(),
        {{start, HookPhase::SessionStart}, {prompt, HookPhase::Prompt}, {end, HookPhase::SessionEnd}});
    return events;
}

} // namespace tw
