#include "core/agents/setup/hooksetup.h"

#include "core/agents/setup/configfile.h"
#include "core/json/parse.h"
#include "core/json/write.h"
#include "core/shell/script.h"

namespace tw {
namespace {

HookSetup setupOfPlugin(const CodingAgent &agent, const ConfigPlace &place, std::string_view text)
{
    for (const std::string_view line : splitLines(text)) {
        if (!line.starts_with(pluginCommandLead))
            continue;
        const std::string_view quoted = line.substr(0, line.rfind(';')).substr(pluginCommandLead.size());
        HookSetup setup{std::string(json::parse(quoted).value_or(json::Value()).text()), place.path};
        if (agent.configEntry(setup.command, HookPhase::BeforeCall) != text)
            setup.weakness = "the plugin is not the one that this release writes: connect again";
        return setup;
    }
    return {};
}

bool hasOption(const json::Value &item, std::string_view key)
{
    const auto isOn = [&](const json::Value &holder) {
        return holder[key].isTrue() || holder[key] == "block";
    };
    return isOn(item) || std::ranges::any_of(item["hooks"].items(), isOn);
}

/// `connect` adds no setting to a table that an admin has written.
std::string missingSetting(const ConfigPlace &place, const json::Value &config)
{
    for (const json::Member &table : place.header) {
        for (const json::Member &setting : table.value.members()) {
            if (!config[table.key].find(setting.key))
                return table.key + '.' + setting.key + " to " + json::write(setting.value);
        }
    }
    return {};
}

Result<HookSetup> setupIn(const CodingAgent &agent, const ConfigPlace &place, const Strings &projects)
{
    TW_ASSIGN(const std::optional<std::string> text, readConfigFile(place.path).within(place.path));
    if (!text || place.syntax == ConfigSyntax::Plugin)
        return setupOfPlugin(agent, place, text.value_or(""));
    TW_ASSIGN(const json::Value config, objectOf(*configTextOf(place.syntax, *text)).within(place.path));
    const std::vector<OwnEntry> entries = ownEntriesIn(config, agent);
    const auto before = std::ranges::find(entries, agent.hook.beforeEvents.front(), &OwnEntry::event);
    if (before == entries.end())
        return HookSetup();

    HookSetup setup{before->command, place.path, place.isManaged};
    std::ranges::transform(entries, std::back_inserter(setup.events), &OwnEntry::event);
    setup.whyOff = agent.whyHookIsOff(
        {place, config, before->command, std::get<std::size_t>(before->path[2]), projects});
    const json::Value wanted = agent.configEntry(before->command, HookPhase::BeforeCall);
    const auto lacks = [&](std::string_view key) {
        return hasOption(wanted, key) && !hasOption(before->item, key);
    };
    const auto lacksEvent = [&](std::string_view event) {
        return std::ranges::count(setup.events, event) == 0;
    };
    if (!isOneOf(before->item["matcher"].text(), {"", "*", ".*"}) || hasOption(before->item, "async"))
        setup.weakness =
            "the hook cannot stop every call: its matcher or async setting was changed; connect again";
    else if (lacks("onFailure") || lacks("failClosed") || lacks("fail_closed"))
        setup.weakness =
            "a call would run if the hook could not start: connect again to set the fail-closed switch";
    else if (const std::string missing = missingSetting(place, config); !missing.empty())
        setup.weakness = "a user can switch the hook off: set " + missing + " in " + place.path;
    else if (std::ranges::any_of(agent.hook.afterEvents, lacksEvent))
        setup.weakness = "results are not recorded: an event lacks the hook; connect again";
    else if (std::ranges::any_of(eventsOf(agent), lacksEvent, [](const auto &each) { return each.first; }))
        setup.suggestion = "its hook is not told of prompts and replies: run `toolwarden connect "
                           + agent.about.id + "` again to add them";
    return setup;
}

} // namespace

std::optional<StoreFolder> HookSetup::store() const
{
    shell::Allowance allowance(command.size());
    for (const shell::Command &each : shell::parse(command, allowance).commands) {
        const auto option = std::ranges::find(each.words, "--home", &shell::Word::text);
        if (each.words.end() - option > 1 && !option[1].hasExpansion())
            return StoreFolder(option[1].text);
    }
    return std::nullopt;
}

Result<HookSetup> readHookSetup(const CodingAgent &agent, const Strings &projects)
{
    HookSetup managed;
    if (const std::optional<ConfigPlace> place = agent.managedPlace())
        managed = setupIn(agent, *place, projects).value_or(HookSetup());
    if (!managed.command.empty() && managed.whyOff.empty())
        return managed;

    const std::vector<ConfigPlace> places = agent.configPlaces();
    TW_ASSIGN(HookSetup own, setupIn(agent, places.front(), projects));
    if (own.command.empty())
        return managed;
    for (const ConfigPlace &place : std::span(places).subspan(1)) {
        TW_ASSIGN(const HookSetup further, setupIn(agent, place, projects));
        if (own.weakness.empty())
            own.weakness =
                further.command.empty() ? place.path + " lacks the hook: connect again" : further.whyOff;
    }
    return own;
}

} // namespace tw
