#include "core/agents/copilot/copilot.h"

#include "core/agents/histories/pairingreader.h"
#include "core/agents/hooks/hookformat.h"
#include "core/agents/setup/configfile.h"
#include "core/agents/toolkind.h"
#include "core/agents/toolreports.h"
#include "core/platform/file.h"

namespace tw {
namespace {

/// To a hook in Claude's style it gives Claude's names for its tools.
std::string_view ownNameOfTool(std::string_view name)
{
    constexpr std::array<std::pair<std::string_view, std::string_view>, 8> names{{{"Bash", "bash"},
                                                                                  {"Read", "view"},
                                                                                  {"Write", "create"},
                                                                                  {"Edit", "edit"},
                                                                                  {"Grep", "grep"},
                                                                                  {"Glob", "glob"},
                                                                                  {"WebFetch", "web_fetch"},
                                                                                  {"Agent", "task"}}};
    const auto *found = std::ranges::find(names, name, [](const auto &each) { return each.first; });
    return found == names.end() ? name : found->second;
}

/// Going by the first of these members that it has.
std::string_view nameOfCliEvent(const json::Value &event)
{
    if (event.find("toolName"))
        return event.find("toolResult") ? "postToolUse"
               : event.find("error")    ? "postToolUseFailure"
                                        : "preToolUse";
    for (const auto &[member, name] :
         {std::pair("stopReason", "agentStop"), std::pair("source", "sessionStart"),
          std::pair("prompt", "userPromptSubmitted"), std::pair("reason", "sessionEnd")}) {
        if (event.find(member))
            return name;
    }
    return "other";
}

class Copilot : public CodingAgent {
public:
    using CodingAgent::CodingAgent;

    /// The CLI's own events do not say which they are. Those of VS Code need no change.
    json::Value normalized(const json::Value &event) const override
    {
        if (event.find("hook_event_name") || !event.find("sessionId"))
            return event;
        const std::optional<Timestamp> time = timeOfMilliseconds(event["timestamp"]);
        return json::Object{
            {"hook_event_name", nameOfCliEvent(event)},
            {"timestamp", time ? formatTimestamp(*time) : ""},
            {"session_id", event[event.find("parentAgentId") ? "parentAgentId" : "sessionId"]},
            {"agent_id", event["agentId"]},
            {"cwd", event["cwd"]},
            {"transcript_path", event["transcriptPath"]},
            {"tool_name", event["toolName"]},
            {"tool_input", event["toolArgs"]},
            {"tool_response", event["toolResult"]["textResultForLlm"]},
            {"error", event["error"]},
            {"prompt", event["prompt"]},
            {"source", event["source"]},
            {"reason", event["reason"]}};
    }

    Call readCall(const json::Value &event) const override
    {
        Call call = readCommonFields(event);
        call.input = decodedArguments(call.input);
        const std::string_view name = ownNameOfTool(event["tool_name"].text());
        if (!contains(name, "-") || name.starts_with("mcp_")) {
            identifyUnderscoredTool(call, name);
            return call;
        }
        // An MCP tool is SERVER-TOOL, and either may have hyphens of its own.
        Strings servers{"github-mcp-server"};
        const json::Value config = settingsIn(mcpConfigs().front().place.path);
        std::ranges::transform(config["mcpServers"].members(), std::back_inserter(servers),
                               &json::Member::key);
        if (!identifyPrefixedTool(call, name, '-', servers))
            identifyMcpTool(call, name.substr(0, name.find('-')), name.substr(name.find('-') + 1));
        return call;
    }

    ToolReport readReport(const json::Value &event, const Call &) const override
    {
        if (eventNameOf(event) == "posttoolusefailure")
            return reportOfFailure(event["error"]);
        return reportOfCopilotOutput(event.find("tool_result") ? event["tool_result"]["text_result_for_llm"]
                                                               : joinedText(event["tool_response"]));
    }

    /// The CLI reads the top level, and VS Code what is nested.
    json::Value answer(const Verdict &verdict) const override
    {
        if (verdict.type == Verdict::Type::NoObjection)
            return {};
        const char *word = verdict.type == Verdict::Type::Approve ? "allow" : "deny";
        return permissionAnswer(word, verdict.reason)
            .with("permissionDecision", word)
            .with("permissionDecisionReason", verdict.reason);
    }

    /// Claude Code's own events have no time.
    bool sentThrough(const CodingAgent &other, const json::Value &event) const override
    {
        return other.about.id == "claude" && event["timestamp"].isString() && !event.find("permission_mode")
               && !event.find("cursor_version");
    }

    std::string_view betterEventFor(const json::Value &, bool wasSentThrough) const override
    {
        return wasSentThrough ? hook.beforeEvents.front() : "";
    }

    std::vector<McpConfig> mcpConfigs() const override
    {
        return {McpConfig{{folder() + "/mcp-config.json", ConfigSyntax::JsonWithComments}}};
    }

    json::Value configEntry(const std::string &command, HookPhase) const override
    {
        return json::Object{{"type", "command"}, {"command", command}, {"timeoutSec", hookTimeoutSeconds}};
    }

    std::string whyHookIsOff(const InstalledHook &installed) const override
    {
        if (installed.place.isManaged && isWritableByOthers(installed.place.path))
            return "Copilot ignores " + installed.place.path
                   + " while others can write to it: run chmod go-w on it";
        Strings files{installed.place.path};
        for (const std::string &project : installed.place.isManaged ? Strings() : installed.projects) {
            for (const char *folder : {"/.github/copilot/", "/.claude/"})
                files.insert(files.end(),
                             {project + folder + "settings.local.json", project + folder + "settings.json"});
        }
        for (const std::string &file : files) {
            if (settingsIn(file)["disableAllHooks"].isTrue())
                return "the hook is switched off in " + file + ": remove disableAllHooks there";
        }
        return {};
    }

    std::unique_ptr<HistoryReader> historyReader(const json::Value &firstRecord,
                                                 const HistoryContext &context) const override
    {
        return copilotHistoryReader(firstRecord, context);
    }
};

} // namespace

const CodingAgent &copilotAgent()
{
    static const Copilot agent(
        {
            .id = "copilot",
            .title = "Copilot",
            .folderVariable = "COPILOT_HOME",
            .histories = {"session-state"},
            .notHistories = {"*/session-state/*.json", "*/session-state/*/*/*"},
            .tools = {{kinds::shell, {"bash", "powershell", "run_in_terminal"}},
                      {kinds::fileRead, {"view", "grep", "rg", "file_search"}},
                      {kinds::fileWrite,
                       {"create", "edit", "create_file", "replace_string_in_file",
                        "multi_replace_string_in_file", "insert_edit_into_file"}},
                      {kinds::web, {"fetch_webpage"}}},
            .skillTool = {"skill", "skill"},
            .subagentTools = {"task", "runSubagent"},
            .notTyped = {"<system_notification>", "<skill-context"},
        },
        {
            .config = {.path = "hooks/toolwarden.json", .header = {{"version", 1}}, .isOurs = true},
            .managedConfig = {.path = "github-copilot/policy.d/toolwarden.json",
                              .header = {{"version", 1}},
                              .isOurs = true},
            .managedCatch = "Copilot runs a call whose hook takes too long, a managed one too.",
            .beforeEvents = {"preToolUse"},
            .afterEvents = {"postToolUse", "postToolUseFailure"},
            .endOfTurnEvents = {"agentStop"},
            .sessionEvents = {"sessionStart", "userPromptSubmitted", "sessionEnd"},
            .settings = {"**/.copilot/hooks", "**/.copilot/hooks/*", "**/.copilot/mcp-config.json",
                         "**/.github/hooks/*", "**/.github/copilot/settings*.json"},
        });
    return agent;
}

ToolReport reportOfCopilotOutput(const json::Value &output)
{
    constexpr std::string_view lead = " with exit code ";
    const std::string_view text = trimmed(output.text());
    const std::string_view last = text.substr(text.rfind('\n') + 1);
    const std::size_t at = last.find(lead);
    if (!last.starts_with('<') || !last.ends_with('>') || at == std::string_view::npos)
        return reportOfOutput(output);
    return reportOfOutput(output, parseInteger(last.substr(0, last.size() - 1).substr(at + lead.size())));
}

} // namespace tw
