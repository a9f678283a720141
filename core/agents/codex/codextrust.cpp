#include "core/agents/codex/codex.h"
#include "core/agents/setup/configfile.h"
#include "core/base/sha256.h"
#include "core/json/write.h"

namespace tw {
namespace {

/// What Codex keeps when a user trusts a hook: a hash of its entry as JSON, with defaults filled in and keys
/// in order.
std::string trustHashOf(const json::Value &group, const json::Value &handler)
{
    json::Object fields{{"async", handler["async"].isTrue()},
                        {"command", handler["command"]},
                        {"onFailure", handler["onFailure"]},
                        {"statusMessage", handler["statusMessage"]},
                        {"timeout", handler["timeout"].integer().value_or(600)},
                        {"type", "command"}};
    std::erase_if(fields, [](const json::Member &each) { return each.value.isNull(); });
    json::Object identity{{"event_name", "pre_tool_use"}, {"hooks", json::Array(1, std::move(fields))}};
    if (group.find("matcher"))
        identity.push_back({"matcher", group["matcher"]});
    return "sha256:" + toHex(Sha256().add(json::write(identity)).digest());
}

std::optional<bool> hooksFeatureIn(const json::Value &settings)
{
    const json::Value &features = settings["features"];
    const bool *isOn = features[features.find("hooks") ? "hooks" : "codex_hooks"].boolean();
    return isOn ? std::optional(*isOn) : std::nullopt;
}

} // namespace

std::string whyCodexSkipsHook(const CodingAgent &codex, const InstalledHook &installed)
{
    const std::string managedFile = codex.managedPlace()->path;
    const std::string ownFile = codex.folder() + "/config.toml";
    const json::Value managed = settingsIn(managedFile, ConfigSyntax::Toml);
    const json::Value own = settingsIn(ownFile, ConfigSyntax::Toml);

    // The first that says anything counts.
    Strings files{managedFile};
    for (const std::string &project : installed.projects) {
        if (own["projects"][project]["trust_level"] == "trusted")
            files.push_back(project + "/.codex/config.toml");
    }
    files.push_back(ownFile);
    for (const std::string &file : files) {
        const std::optional<bool> isOn = hooksFeatureIn(settingsIn(file, ConfigSyntax::Toml));
        if (isOn == false)
            return "hooks are switched off in " + file + ": set hooks = true under [features] there";
        if (isOn)
            break;
    }
    if (installed.place.isManaged)
        return {};
    if (managed["allow_managed_hooks_only"].isTrue())
        return managedFile
               + " allows only managed hooks: have an admin run `toolwarden connect codex --managed`";

    const json::Value &group = installed.config["hooks"]["PreToolUse"].items()[installed.index];
    const std::span<const json::Value> handlers = group["hooks"].items();
    const auto handler = std::ranges::find_if(
        handlers, [&](const json::Value &each) { return ownCommandIn(each, codex).has_value(); });
    const json::Value &state =
        own["hooks"]["state"][installed.place.path + ":pre_tool_use:" + std::to_string(installed.index) + ':'
                              + std::to_string(handler - handlers.begin())];
    if (state["enabled"] == false)
        return "the hook is disabled in Codex: start codex, run /hooks, and enable it";
    if (handler == handlers.end() || state["trusted_hash"] != trustHashOf(group, *handler))
        return "the hook is new or changed, and not yet trusted: start codex, run /hooks, and trust each of "
               "Toolwarden's";
    return {};
}

} // namespace tw
