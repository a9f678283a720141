#include "core/agents/hermes/hermes.h"

#include "core/agents/hooks/hookformat.h"
#include "core/agents/setup/configfile.h"
#include "core/agents/toolkind.h"
#include "core/agents/toolreports.h"
#include "core/json/yaml.h"
#include "core/platform/system.h"
#include "core/platform/textreader.h"

#include <QByteArray>

namespace tw {
namespace {

/// The names in its config, which its tool names hold only with underscores for other characters.
Strings mcpServersIn(const std::string &configFile)
{
    const std::string text = readTextFile(configFile, 1 << 22).value_or("");
    Strings names;
    if (const json::Value config = json::parseYaml(text).value_or(json::Value());
        config["mcp_servers"].isObject())
        std::ranges::transform(config["mcp_servers"].members(), std::back_inserter(names),
                               &json::Member::key);
    return names;
}

ToolReport reportOfHermesResult(const json::Value &content)
{
    const json::Value fields = content.isObject() ? content : objectIn(content.text());
    ToolReport report = fields["exit_code"].integer()
                            ? reportOfOutput(fields["output"], fields["exit_code"].integer())
                            : reportOfOutput(fields.isObject() ? fields : joinedText(content));
    if (!fields["error"].text().empty())
        report.error =
            std::string(trimmed(report.error.value_or("") + '\n' + std::string(fields["error"].text())));
    if (report.error || fields["success"] == false)
        report.status = Status::Error;
    return report;
}

class Hermes : public CodingAgent {
public:
    using CodingAgent::CodingAgent;

    /// Each profile is a folder of its own, with its own config and history.
    std::vector<ConfigPlace> configPlaces() const override
    {
        std::vector<ConfigPlace> places = CodingAgent::configPlaces();
        for (const std::string &profile : profiles())
            places.push_back({profile + '/' + hook.config.path, hook.config.syntax});
        return places;
    }

    Strings historyPaths() const override
    {
        Strings paths = CodingAgent::historyPaths();
        for (const std::string &profile : profiles())
            paths.push_back(profile + '/' + about.histories.front());
        return paths;
    }

    std::string whyHookIsOff(const InstalledHook &installed) const override
    {
        const std::string &path = installed.place.isManaged ? configFile() : installed.place.path;
        const std::string managed = managedPlace()->path;
        if (!installed.place.isManaged
            && settingsIn(managed, ConfigSyntax::Yaml)["hooks"].find(hook.beforeEvents.front()))
            return "the hooks in " + managed
                   + " replace yours: have an admin run `toolwarden connect hermes --managed`";
        const json::Value consents =
            settingsIn(path.substr(0, path.rfind('/')) + "/shell-hooks-allowlist.json");
        const auto isForThisHook = [&](const json::Value &each) {
            return each["event"] == hook.beforeEvents.front() && each["command"] == installed.command;
        };
        if (installed.config["hooks_auto_accept"].isTrue()
            || settingsIn(path, ConfigSyntax::Yaml)["hooks_auto_accept"].isTrue()
            || !environmentVariable("HERMES_ACCEPT_HOOKS").empty()
            || std::ranges::any_of(consents["approvals"].items(), isForThisHook))
            return {};
        return "Hermes skips the hook in " + installed.place.path
               + " until you consent to it: start hermes in a terminal once and accept it";
    }

    json::Value normalized(const json::Value &event) const override
    {
        const json::Value &extra = event["extra"];
        if (!event["tool_name"].text().empty() || !extra.isObject())
            return event;
        return event.with("prompt", extra["user_message"])
            .with("last_assistant_message", extra["assistant_response"])
            .with("agent_id", extra["platform"] == "subagent" ? event["session_id"] : json::Value());
    }

    Call readCall(const json::Value &event) const override
    {
        Call call = readCommonFields(event);
        call.callId = event["extra"]["tool_call_id"].text();
        // The event has the folder of its process, while its tools may work in another.
        if (const std::string working = environmentVariable("TERMINAL_CWD"); working.starts_with('/'))
            call.cwd = working;
        const std::string_view name = event["tool_name"].text();
        identifyUnderscoredTool(call, name,
                                name.starts_with("mcp_") ? mcpServersIn(configFile()) : Strings());
        return call;
    }

    ToolReport readReport(const json::Value &event, const Call &) const override
    {
        const json::Value &extra = event["extra"];
        ToolReport report = reportOfHermesResult(extra["result"]);
        if (extra["status"] == "blocked")
            report.status = Status::Denied;
        else if (extra["status"] == "error" || extra["status"] == "cancelled")
            report.status = Status::Error;
        if (!report.error)
            report.error = known(extra["error_message"].text());
        report.durationMs = wholeMilliseconds(extra["duration_ms"]);
        return report;
    }

    /// Hermes ignores the word "deny".
    json::Value answer(const Verdict &verdict) const override
    {
        return verdict.type == Verdict::Type::Deny
                   ? json::Object{{"action", "block"}, {"message", verdict.reason}}
                   : json::Value();
    }

    std::vector<McpConfig> mcpConfigs() const override
    {
        std::vector<McpConfig> configs;
        for (const ConfigPlace &place : configPlaces())
            configs.push_back(
                {place, {"mcp_servers"}, configs.empty() ? "" : place.path.substr(0, place.path.rfind('/'))});
        return configs;
    }

    json::Value configEntry(const std::string &command, HookPhase phase) const override
    {
        json::Object entry{{"command", command}, {"timeout", hookTimeoutSeconds}};
        if (phase == HookPhase::BeforeCall)
            entry.push_back({"fail_closed", true});
        return entry;
    }

    std::optional<MessageDialect> messageDialectOf(const json::Value &record) const override
    {
        if (!record.find("session_id") || !record.find("platform"))
            return std::nullopt;
        return MessageDialect{[servers = mcpServersIn(configFile())](Call &call, std::string_view name) {
                                  identifyUnderscoredTool(call, name, servers);
                              },
                              reportOfHermesResult};
    }

    std::optional<Result<>> readDatabase(const std::string &path, std::int64_t &last,
                                         const RecordVisitor &visit) const override
    {
        return readHermesMessages(path, last, visit);
    }

private:
    Strings profiles() const
    {
        std::int64_t mostEntries = 1000;
        Strings folders = localFileSystem().glob(folder() + "/profiles", "*", mostEntries);
        std::erase_if(folders, [](const std::string &each) { return !localFileSystem().isFolder(each); });
        std::ranges::sort(folders);
        return folders;
    }
};

} // namespace

const CodingAgent &hermesAgent()
{
    static const Hermes agent(
        {
            .id = "hermes",
            .title = "Hermes",
            .folderVariable = "HERMES_HOME",
            .histories = {"state.db", "sessions"},
            .notHistories = {"*/sessions.json"},
            .tools = {{kinds::shell, {"terminal"}},
                      {kinds::fileRead, {"read_file", "search_files"}},
                      {kinds::fileWrite, {"write_file", "patch"}},
                      {kinds::web, {"web_search", "web_extract", "browser_*"}}},
            .skillTool = {"skill_view", "name"},
            .subagentTools = {"delegate_task"},
            .notTyped = {"[SYSTEM:", "[System:", "[CONTEXT COMPACTION", "[IMPORTANT:"},
        },
        {
            .config = {"config.yaml", ConfigSyntax::Yaml},
            .managedConfig = {"hermes/config.yaml", ConfigSyntax::Yaml},
            .managedCatch = "It replaces a user's own hooks for those events and still needs their consent. "
                            "HERMES_MANAGED_DIR and HERMES_SAFE_MODE get round it.",
            .beforeEvents = {"pre_tool_call"},
            .afterEvents = {"post_tool_call"},
            .endOfTurnEvents = {"post_llm_call"},
            .sessionEvents = {"on_session_start", "pre_llm_call", "on_session_finalize"},
            // After 30 seconds it blocks the call, and every other for a minute.
            .longestWait = std::chrono::seconds(20),
            .stepLeftToUser = "Hermes skips a hook until you consent to it: start hermes in a terminal once "
                              "and accept each, or run it with --accept-hooks.",
            .settings = {"**/shell-hooks-allowlist.json", "**/.hermes/profiles/*/config.yaml"},
        });
    return agent;
}

} // namespace tw
