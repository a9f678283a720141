#include "core/agents/gemini/gemini.h"

#include "core/agents/hooks/hookformat.h"
#include "core/agents/setup/configfile.h"
#include "core/agents/toolkind.h"
#include "core/agents/toolreports.h"
#include "core/json/write.h"
#include "core/platform/system.h"

#include <QByteArray>

namespace tw {
namespace {

class GeminiCli : public CodingAgent {
public:
    using CodingAgent::CodingAgent;

    /// Its variable stands for the home folder, not for its own.
    std::string folder() const override
    {
        const std::string home = environmentVariable("GEMINI_CLI_HOME");
        return home.empty() ? CodingAgent::folder() : home + "/.gemini";
    }

    Call readCall(const json::Value &event) const override
    {
        Call call = readCommonFields(event);
        if (const json::Value &mcp = event["mcp_context"]; !mcp["tool_name"].text().empty())
            identifyMcpTool(call, mcp["server_name"].text(), mcp["tool_name"].text());
        else
            identifyUnderscoredTool(call, event["tool_name"].text());
        return call;
    }

    ToolReport readReport(const json::Value &event, const Call &call) const override
    {
        const json::Value &response = event["tool_response"];
        return reportOfGeminiOutput(response["llmContent"], response["error"],
                                    call.function == "run_shell_command");
    }

    /// Never nothing: Gemini would then read a warning on standard error as the answer.
    json::Value answer(const Verdict &verdict) const override
    {
        return verdict.type == Verdict::Type::Deny
                   ? json::Object{{"decision", "deny"}, {"reason", verdict.reason}}
                   : json::Object();
    }

    const PermissionFormat *permissionFormat() const override { return &geminiPermissions(); }

    std::vector<McpConfig> mcpConfigs() const override { return {McpConfig{configPlaces().front()}}; }

    json::Value configEntry(const std::string &command, HookPhase phase) const override
    {
        return handlerGroup(command, phase, {{"name", "toolwarden"}, {"timeout", hookTimeoutSeconds * 1000}});
    }

    /// The first file that says whether hooks are enabled counts, while the lists of disabled ones add up.
    std::string whyHookIsOff(const InstalledHook &installed) const override
    {
        Strings files{managedPlace()->path};
        for (const std::string &project : installed.projects)
            files.push_back(project + "/.gemini/settings.json");
        files.push_back(configFile());
        const auto namesThisHook = [&](const json::Value &name) {
            return isOneOf(name.text(), {"toolwarden", installed.command});
        };
        bool isEnabled = false;
        for (const std::string &file : files) {
            const json::Value switches =
                json::Value(settingsIn(file, ConfigSyntax::JsonWithComments)["hooksConfig"]);
            if ((!isEnabled && switches["enabled"] == false)
                || std::ranges::any_of(switches["disabled"].items(), namesThisHook))
                return "the hook is switched off in " + file + ": change hooksConfig there";
            isEnabled |= switches["enabled"].isTrue();
        }
        return {};
    }

    std::unique_ptr<HistoryReader> historyReader(const json::Value &firstRecord,
                                                 const HistoryContext &context) const override
    {
        return geminiHistoryReader(firstRecord, context);
    }
};

} // namespace

const CodingAgent &geminiAgent()
{
    static const GeminiCli agent(
        {
            .id = "gemini",
            .title = "Gemini CLI",
            .histories = {"tmp"},
            .notHistories = {"*/logs.json", "*/tool-outputs/*"},
            .tools = {{kinds::shell, {"run_shell_command"}},
                      {kinds::fileRead,
                       {"read_file", "read_many_files", "glob", "grep_search", "search_file_content",
                        "list_directory"}},
                      {kinds::fileWrite, {"write_file", "replace"}},
                      {kinds::web, {"web_fetch", "google_web_search"}}},
            .skillTool = {"activate_skill", "name"},
            .subagentTools = {"invoke_agent", "delegate_to_agent"},
            .notTyped = {"<session_context>", "<hook_context>", "System: Please continue."},
        },
        {
            .config = {"settings.json", ConfigSyntax::JsonWithComments},
            .managedConfig = {"gemini-cli/settings.json",
                              ConfigSyntax::JsonWithComments,
                              {{"hooksConfig", json::Object{{"enabled", true}}}}},
            .managedCatch = "A user can still list the hook under hooksConfig.disabled, or move that file "
                            "with GEMINI_CLI_SYSTEM_SETTINGS_PATH.",
            .beforeEvents = {"BeforeTool"},
            .afterEvents = {"AfterTool"},
            .endOfTurnEvents = {"AfterAgent"},
            .sessionEvents = {"SessionStart", "BeforeAgent", "SessionEnd"},
            .replyField = "prompt_response",
            .answerAfterCall = json::Object(),
            .stepLeftToUser = "Start Gemini CLI again to load the hook.",
            .settings = {"**/.gemini/settings.json"},
        });
    return agent;
}

ToolReport reportOfGeminiOutput(const json::Value &output, const json::Value &error, bool isShell)
{
    const json::Value content = joinedText(output);
    ToolReport report =
        reportOfOutput(content, isShell ? numberAfter("Exit Code: ", content.text()) : std::nullopt);
    if (!error.isNull()) {
        report.status = Status::Error;
        report.error =
            report.error.value_or(json::plainText(error.find("message") ? error["message"] : error));
    }
    return report;
}

} // namespace tw
