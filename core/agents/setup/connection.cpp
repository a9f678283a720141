#include "core/agents/setup/connection.h"

#include "core/agents/hooks/hookformat.h"
#include "core/agents/setup/configtext.h"
#include "core/agents/setup/ownprogram.h"
#include "core/audit/entryformat.h"
#include "core/audit/fileedit.h"
#include "core/audit/redactor.h"
#include "core/json/write.h"
#include "core/platform/clock.h"
#include "core/platform/livedatabase.h"
#include "core/platform/outputfile.h"
#include "core/shell/programs.h"
#include "core/store/store.h"

#include <QDir>

namespace tw {
namespace {

/// Byte for byte, unlike readTextFile.
Result<std::optional<std::string>> readConfigFile(const std::string &path)
{
    if (isKnownAbsent(path))
        return std::nullopt;
    TW_TRY(checkNotLiveDatabase(path));
    QFile file(QFile::decodeName(path.c_str()));
    if (!file.open(QIODevice::ReadOnly))
        return fail(ErrorCode::Storage, "cannot be read: " + file.errorString().toStdString());
    return file.readAll().toStdString();
}

std::unique_ptr<ConfigText> configTextOf(const CodingAgent &agent, std::string text)
{
    const ConfigSyntax syntax = agent.about.configSyntax;
    return syntax == ConfigSyntax::Yaml
               ? yamlConfigText(std::move(text))
               : jsonConfigText(std::move(text),
                                syntax == ConfigSyntax::Json ? Comments::Refused : Comments::Allowed);
}

Result<json::Value> objectOf(const ConfigText &config)
{
    TW_ASSIGN(json::Value value, config.value());
    if (!value.isObject())
        return invalid("it holds " + std::string(value.typeName()) + ", not an object");
    return value;
}

/// The handler's command line if it runs this program's hook for the agent, wherever the program is.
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

struct OwnEntry {
    ConfigText::Path path; ///< Of the whole item, unless that holds other handlers too.
    std::string event;
    std::string command;
    json::Value item;
};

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

std::vector<std::string_view> eventsOf(const CodingAgent &agent)
{
    std::vector<std::string_view> events = agent.about.afterEvents;
    events.insert(events.begin(), agent.about.beforeEvent);
    return events;
}

/// Takes out each entry for which `isUnwanted` holds, and the lists that this leaves empty.
Result<> removeOwnEntries(ConfigText &config, const CodingAgent &agent,
                          const std::function<bool(const OwnEntry &)> &isUnwanted)
{
    for (;;) {
        TW_ASSIGN(const json::Value value, objectOf(config));
        const std::vector<OwnEntry> entries = ownEntriesIn(value, agent);
        const auto entry = std::ranges::find_if(entries, isUnwanted);
        if (entry == entries.end())
            return {};
        ConfigText::Path path = entry->path;
        if (path.size() == 3 && value["hooks"][entry->event].items().size() == 1)
            path.resize(value["hooks"].members().size() == 1 && agent.about.configHeader.empty() ? 1 : 2);
        TW_TRY(config.remove(path));
    }
}

Result<> addOwnEntries(ConfigText &config, const CodingAgent &agent, const StoreFolder &folder)
{
    const std::string command =
        *commandLineOf(json::Object{{"command", argumentsFor(folder)}}) + " hook " + agent.about.id;
    const auto wantedFor = [&](std::string_view event) {
        return agent.configEntry(command, event == agent.about.beforeEvent);
    };
    // An agent may sort keys when it saves its config, which is no reason to change it back.
    TW_TRY(removeOwnEntries(config, agent, [&](const OwnEntry &entry) {
        const json::Value wanted = wantedFor(entry.event);
        return !std::ranges::is_permutation(entry.item.members(), wanted.members());
    }));

    TW_ASSIGN(const json::Value value, objectOf(config));
    for (const json::Member &member : agent.about.configHeader) {
        if (!value.find(member.key))
            TW_TRY(config.add(member));
    }
    const std::vector<OwnEntry> present = ownEntriesIn(value, agent);
    for (const std::string_view event : eventsOf(agent)) {
        if (std::ranges::count(present, event, &OwnEntry::event) == 0)
            TW_TRY(config.append({"hooks", std::string(event)}, wantedFor(event)));
    }
    return {};
}

/// All that a config says apart from Toolwarden's entries, as one text for each value.
void listOtherValues(const json::Value &value, const CodingAgent &agent, const std::string &place,
                     Strings &values)
{
    const std::span<const json::Value> handlers = value["hooks"].items();
    if (ownCommandIn(value, agent)
        || std::ranges::count(agent.about.configHeader, place,
                              [](const json::Member &each) { return '/' + each.key; })
               > 0
        || (!handlers.empty() && std::ranges::all_of(handlers, [&](const json::Value &each) {
               return ownCommandIn(each, agent).has_value();
           })))
        return;
    for (const json::Value &item : value.items())
        listOtherValues(item, agent, place + "[]", values);
    for (const json::Member &member : value.members())
        listOtherValues(member.value, agent, place + '/' + member.key, values);
    if (!value.isArray() && !value.isObject() && !value.isNull())
        values.push_back(place + '=' + json::write(value));
}

Result<std::string> editConfig(const ConfigChange &change, const StoreFolder &folder)
{
    const std::unique_ptr<ConfigText> config = configTextOf(*change.agent, change.before.value_or(""));
    const std::string untouched = config->text();
    TW_ASSIGN(const json::Value before, objectOf(*config));
    const bool connects = change.aim == ConfigChange::Aim::Connect;
    TW_TRY(connects ? addOwnEntries(*config, *change.agent, folder)
                    : removeOwnEntries(*config, *change.agent, [](const OwnEntry &) { return true; }));

    // The edit is made in the text, so what the agent will read is checked before anything is written.
    const Result<json::Value> after = objectOf(*config);
    Strings otherBefore;
    Strings otherAfter;
    listOtherValues(before, *change.agent, "", otherBefore);
    listOtherValues(after.value_or(json::Value()), *change.agent, "", otherAfter);
    if (!after || otherBefore != otherAfter
        || (connects && ownEntriesIn(*after, *change.agent).size() < eventsOf(*change.agent).size()))
        return invalid("it is laid out in a way that cannot be edited safely");
    return config->text() == untouched ? change.before.value_or("") : config->text();
}

} // namespace

Result<ConfigChange> ConfigChange::plan(const CodingAgent &agent, Aim aim, const StoreFolder &folder)
{
    ConfigChange change{&agent, aim, agent.configFile()};
    const std::string place = change.path + " was left alone";
    TW_ASSIGN(change.before, readConfigFile(change.path).within(place));
    TW_ASSIGN(change.after, editConfig(change, folder).within(place));
    return change;
}

std::string ConfigChange::diff() const
{
    std::string text = withContext(diffLines(before.value_or(""), after), 2);
    std::erase(text, '\r');
    Redactor({}).redact(text);
    return text;
}

Result<std::string> ConfigChange::apply(const StoreFolder &folder, const Actor &actor) const
{
    TW_ASSIGN(const std::optional<std::string> present, readConfigFile(path).within(path));
    if (present != before)
        return fail(ErrorCode::Conflict, path + " has changed since the preview, and was left alone");
    std::string backup;
    if (before) {
        backup = path + ".toolwarden-" + std::to_string(toMilliseconds(now())) + ".bak";
        TW_TRY(writeFile(backup, *before));
    }
    QDir().mkpath(QFile::decodeName(agent->folder().c_str()));
    TW_TRY(writeFile(path, after));

    const bool connects = aim == Aim::Connect;
    if (connects || fileExists(folder.database())) {
        if (Result<Store> store = Store::open(folder, std::chrono::seconds(2)))
            std::ignore = store->transaction([&]() -> Result<> {
                TW_TRY(Ledger(*store).appendAdmin(actor, connects ? "hook.connect" : "hook.disconnect",
                                                  agent->about.id,
                                                  json::Object{{"file", path}, {"backup", known(backup)}}));
                return {};
            });
    }
    return backup;
}

Result<HookSetup> readHookSetup(const CodingAgent &agent)
{
    const std::string path = agent.configFile();
    TW_ASSIGN(const std::optional<std::string> text, readConfigFile(path).within(path));
    TW_ASSIGN(const json::Value config, objectOf(*configTextOf(agent, text.value_or(""))).within(path));
    const std::vector<OwnEntry> entries = ownEntriesIn(config, agent);
    const auto before = std::ranges::find(entries, agent.about.beforeEvent, &OwnEntry::event);
    if (before == entries.end())
        return HookSetup();

    const json::Value wanted = agent.configEntry(before->command, true);
    const auto hasOption = [](const json::Value &item, std::string_view key) {
        const auto isOn = [&](const json::Value &holder) {
            return holder[key].isTrue() || holder[key] == "block";
        };
        return isOn(item) || std::ranges::any_of(item["hooks"].items(), isOn);
    };
    const auto lacks = [&](std::string_view key) {
        return hasOption(wanted, key) && !hasOption(before->item, key);
    };
    const auto lacksEvent = [&](std::string_view event) {
        return std::ranges::count(entries, event, &OwnEntry::event) == 0;
    };
    HookSetup setup{before->command};
    if (agent.switchesHookOff(config))
        setup.weakness = "the hook is switched off in " + path;
    else if (!isOneOf(before->item["matcher"].text(), {"", "*", ".*"}) || hasOption(before->item, "async"))
        setup.weakness =
            "the hook cannot stop every call: its matcher or async setting was changed; connect again";
    else if (lacks("onFailure") || lacks("failClosed") || lacks("fail_closed"))
        setup.weakness =
            "a call would run if the hook could not start: connect again to set the fail-closed switch";
    else if (std::ranges::any_of(agent.about.afterEvents, lacksEvent))
        setup.weakness = "results are not recorded: an event lacks the hook; connect again";
    return setup;
}

} // namespace tw
