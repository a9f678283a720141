#include "core/agents/hermes/hermes.h"

#include "core/agents/hooks/hookformat.h"
#include "core/agents/toolkind.h"
#include "core/agents/toolreports.h"
#include "core/json/yaml.h"
#include "core/platform/textreader.h"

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

    Call readCall(const json::Value &event) const override
    {
        Call call = readCommonFields(event);
        call.callId = event["extra"]["tool_call_id"].text();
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

    json::Value configEntry(const std::string &command, bool isBefore) const override
    {
        json::Object entry{{"command", command}, {"timeout", hookTimeoutSeconds}};
        if (isBefore)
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
};

} // namespace

const CodingAgent &hermesAgent()
{
    static const Hermes agent({
        .id = "hermes",
        .title = "Hermes",
        .folderVariable = "HERMES_HOME",
        .configName = "config.yaml",
        .configSyntax = ConfigSyntax::Yaml,
        .histories = {"state.db", "sessions"},
        .notHistories = {"*/sessions.json"},
        .tools = {{kinds::shell, {"terminal"}},
                  {kinds::fileRead, {"read_file", "search_files"}},
                  {kinds::fileWrite, {"write_file", "patch"}},
                  {kinds::web, {"web_search", "web_extract", "browser_*"}}},
        .skillTool = {"skill_view", "name"},
        .beforeEvent = "pre_tool_call",
        .afterEvents = {"post_tool_call"},
        .stepLeftToUser = "Hermes skips a hook until you consent to it: start hermes in a terminal once and "
                          "accept both, or run it with --accept-hooks.",
        .hookSettings = {"**/shell-hooks-allowlist.json"},
    });
    return agent;
}

} // namespace tw
