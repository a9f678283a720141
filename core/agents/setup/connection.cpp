#include "core/agents/setup/connection.h"

#include "core/agents/setup/configfile.h"
#include "core/agents/setup/ownprogram.h"
#include "core/audit/entryformat.h"
#include "core/audit/fileedit.h"
#include "core/audit/redactor.h"
#include "core/json/write.h"
#include "core/platform/clock.h"
#include "core/platform/folders.h"
#include "core/platform/outputfile.h"
#include "core/store/store.h"
#include "core/store/team/membership.h"

namespace tw {
namespace {

/// Takes out each entry for which `isUnwanted` holds, and the lists that this leaves empty.
Result<> removeOwnEntries(ConfigText &config, const CodingAgent &agent, const ConfigPlace &place,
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
            path.resize(
                value["hooks"].members().size() == 1 && (place.header.empty() || place.isManaged) ? 1 : 2);
        TW_TRY(config.remove(path));
    }
}

Result<> addOwnEntries(ConfigText &config, const CodingAgent &agent, const ConfigPlace &place,
                       const std::string &command)
{
    const auto events = eventsOf(agent);
    const auto wantedFor = [&](std::string_view event) {
        const auto found = std::ranges::find(events, event, [](const auto &each) { return each.first; });
        return agent.configEntry(command, found == events.end() ? HookPhase::AfterCall : found->second);
    };
    // An agent may sort keys when it saves its config, which is no reason to change it back.
    TW_TRY(removeOwnEntries(config, agent, place, [&](const OwnEntry &entry) {
        return !isSameButForOrder(entry.item, wantedFor(entry.event));
    }));

    TW_ASSIGN(const json::Value value, objectOf(config));
    for (const json::Member &member : place.header) {
        if (!value.find(member.key))
            TW_TRY(config.add(member));
    }
    const std::vector<OwnEntry> present = ownEntriesIn(value, agent);
    for (const auto &[event, phase] : events) {
        if (std::ranges::count(present, event, &OwnEntry::event) == 0)
            TW_TRY(config.append({"hooks", std::string(event)}, wantedFor(event)));
    }
    return {};
}

/// All that a config says apart from Toolwarden's entries, as one text for each value.
void listOtherValues(const json::Value &value, const ConfigChange &change, const std::string &place,
                     Strings &values)
{
    const CodingAgent &agent = *change.agent;
    const std::span<const json::Value> handlers = value["hooks"].items();
    if (ownCommandIn(value, agent)
        || std::ranges::count(change.place.header, place,
                              [](const json::Member &each) { return '/' + each.key; })
               > 0
        || (!handlers.empty() && std::ranges::all_of(handlers, [&](const json::Value &each) {
               return ownCommandIn(each, agent).has_value();
           })))
        return;
    for (const json::Value &item : value.items())
        listOtherValues(item, change, place + "[]", values);
    for (const json::Member &member : value.members())
        listOtherValues(member.value, change, place + '/' + member.key, values);
    if (!value.isArray() && !value.isObject() && !value.isNull())
        values.push_back(place + '=' + json::write(value));
}

Result<std::string> editConfig(const ConfigChange &change, const std::string &command)
{
    const std::unique_ptr<ConfigText> config = configTextOf(change.place.syntax, change.before.value_or(""));
    const std::string untouched = config->text();
    TW_ASSIGN(const json::Value before, objectOf(*config));
    const bool connects = change.aim == ConfigChange::Aim::Connect;
    TW_TRY(connects ? addOwnEntries(*config, *change.agent, change.place, command)
                    : removeOwnEntries(*config, *change.agent, change.place,
                                       [](const OwnEntry &) { return true; }));

    // The edit is made in the text, so what the agent will read is checked before anything is written.
    const Result<json::Value> after = objectOf(*config);
    Strings otherBefore;
    Strings otherAfter;
    listOtherValues(before, change, "", otherBefore);
    listOtherValues(after.value_or(json::Value()), change, "", otherAfter);
    if (!after || otherBefore != otherAfter
        || (connects && ownEntriesIn(*after, *change.agent).size() < eventsOf(*change.agent).size()))
        return invalid("it is laid out in a way that cannot be edited safely");
    if (!connects && change.place.isOurs && otherAfter.empty())
        return "";
    return config->text() == untouched ? change.before.value_or("") : config->text();
}

bool connectingGives(const ConfigChange &change, const std::optional<std::string> &earlier,
                     const std::string &command)
{
    const Result<std::string> connected =
        editConfig({change.agent, ConfigChange::Aim::Connect, change.place, earlier}, command);
    return connected && *connected == change.before;
}

/// Only a backup can tell whether a setting that goes with the hook was there before it. One is used if the
/// hook is all that has changed since.
void restoreIfUnchanged(ConfigChange &change, const std::string &command)
{
    Strings backups = filesMatching(change.place.path + ".toolwarden-*.bak");
    std::ranges::reverse(backups);
    for (const std::string &backup : backups) {
        const auto text = readConfigFile(backup).value_or(std::nullopt);
        if (text && !contains(*text, "hook " + change.agent->about.id)
            && connectingGives(change, text, command)) {
            change.after = *text;
            return;
        }
    }
    if (change.place.isManaged && connectingGives(change, std::nullopt, command)) {
        change.place.isOurs = true;
        change.after.clear();
    }
}

Result<std::string> pluginFor(const ConfigChange &change, const std::string &command)
{
    if (change.before && !contains(*change.before, "toolwarden connect"))
        return invalid("it is not a plugin that Toolwarden wrote");
    return change.aim == ConfigChange::Aim::Connect
               ? std::string(change.agent->configEntry(command, HookPhase::BeforeCall).text())
               : "";
}

} // namespace

Result<std::vector<ConfigChange>> ConfigChange::plan(const CodingAgent &agent, Aim aim,
                                                     const StoreFolder &folder, bool isManaged)
{
    if (isManaged && !agent.managedPlace())
        return invalid(agent.about.title + " has no system-wide config that is known to hold a hook");
    // Each user's hook finds their own store, unless a particular one is meant.
    Strings words = isManaged && folder.path() == StoreFolder::standard().path() ? Strings{programBeside()}
                                                                                 : argumentsFor(folder);
    // On a team's machine, no variable of the user's is to move the store or the baseline.
    if (isManaged && fileExists(SystemMembership::file()))
        words = {programBeside(), "--system-settings", systemSettingsFolder()};
    words.insert(words.end(), {"hook", agent.about.id});
    const std::string command = *commandLineOf(json::Object{{"command", words}});

    std::vector<ConfigChange> changes;
    for (const ConfigPlace &place : isManaged ? std::vector{*agent.managedPlace()} : agent.configPlaces()) {
        ConfigChange change{&agent, aim, place};
        const std::string untouched = place.path + " was left alone";
        TW_ASSIGN(change.before, readConfigFile(place.path).within(untouched));
        TW_ASSIGN(change.after, (place.syntax == ConfigSyntax::Plugin ? pluginFor(change, command)
                                                                      : editConfig(change, command))
                                    .within(untouched));
        if (change.before.value_or("") == change.after)
            continue;
        if (aim == Aim::Disconnect && !place.isOurs)
            restoreIfUnchanged(change, command);
        changes.push_back(std::move(change));
    }
    return changes;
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
    const std::string &path = place.path;
    TW_ASSIGN(const std::optional<std::string> present, readConfigFile(path).within(path));
    if (present != before)
        return fail(ErrorCode::Conflict, path + " has changed since the preview, and was left alone");
    std::string backup;
    if (before && !(place.isOurs && after.empty())) {
        backup = path + ".toolwarden-" + std::to_string(toMilliseconds(now())) + ".bak";
        TW_TRY(writeFile(backup, *before));
    }
    if (!place.isManaged)
        createFoldersFor(path);
    TW_TRY(place.isOurs && after.empty() ? removeFile(path)
           : place.isManaged && !before  ? writePublicFile(path, after)
                                         : writeFile(path, after));

    constexpr std::array actions{"hook.connect", "hook.disconnect", "mcp.wrap", "mcp.unwrap"};
    json::Object details{{"file", path}, {"backup", known(backup)}};
    if (!server.empty())
        details.push_back({"server", server});
    if (aim == Aim::Connect || aim == Aim::Wrap || fileExists(folder.database())) {
        if (Result<Store> store = Store::open(folder, std::chrono::seconds(2)))
            std::ignore = store->transaction([&]() -> Result<> {
                TW_TRY(Ledger(*store).appendAdmin(actor, actions.at(std::size_t(aim)), agent->about.id,
                                                  details));
                return {};
            });
    }
    return backup;
}

} // namespace tw
