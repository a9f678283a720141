#include "app/cli/commands.h"
#include "app/cli/terminal.h"
#include "core/json/write.h"

namespace tw::cli {
namespace {

void addConfigGet(Command config)
{
    Command command = config.add("get", "Print one setting, or all", "toolwarden config get mode");
    const bool &asJson = command.flag("--json", "Print JSON");
    command.handle({"[KEY]", 0, 1}, [&](const Invocation &invocation) -> Result<int> {
        TW_ASSIGN(const Rules rules, invocation.loadRules());
        const json::Value settings = toJson(rules.settings);
        const json::Value *value =
            invocation.arguments.empty() ? &settings : settings.find(invocation.arguments.front());
        if (!value)
            return fail(findSetting(invocation.arguments.front()).error());
        if (asJson) {
            printJson(*value);
        } else if (value->isObject()) {
            for (const json::Member &member : value->members())
                printLine(member.key + " = " + json::plainText(member.value));
        } else {
            for (const json::Value &item : value->itemsOrSelf())
                printLine(json::plainText(item));
        }
        return exitDone;
    });
}

Result<int> setConfig(const Invocation &invocation)
{
    const std::string &key = invocation.arguments.front();
    const Strings values(invocation.arguments.begin() + 1, invocation.arguments.end());
    TW_ASSIGN(const Setting *setting, findSetting(key));
    const bool isList = setting->type == Setting::Type::List;
    if (!isList && values.size() != 1)
        return invalidField(key, "takes one value");
    TW_TRY(invocation.editRules([&](const Rules &rules) -> Result<ChangeSet> {
        TW_ASSIGN(const Settings after,
                  withValues(rules.settings, json::Object{{key, isList ? json::Value(values)
                                                                       : json::Value(values.front())}}));
        return ChangeSet{.settings = SettingsChange{rules.settings, after}};
    }));
    return exitDone;
}

} // namespace

void addConfigCommands(Command root)
{
    Command config =
        root.add("config", "Read and change settings", "toolwarden config set mode observe").withHub();
    addConfigGet(config);
    Synopsis::Terms settings;
    for (const Setting &setting : allSettings())
        settings.emplace_back(setting.key,
                              std::string(setting.title)
                                  + (setting.type == Setting::Type::Switch ? " (on or off). " : ". ")
                                  + std::string(setting.help));
    Command set = config.add("set", "Change a setting; a list is replaced as a whole",
                             "toolwarden config set unmatched deny");
    set.describe("Settings", settings);
    set.handle({"KEY VALUE...", 1, Arguments::any}, setConfig);
}

} // namespace tw::cli
