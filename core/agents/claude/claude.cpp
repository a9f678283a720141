#include "core/agents/claude/claude.h"

#include "core/agents/hooks/hookformat.h"
#include "core/agents/setup/configfile.h"
#include "core/agents/toolkind.h"
#include "core/agents/toolreports.h"
#include "core/platform/system.h"

namespace tw {
namespace {

class ClaudeCode : public CodingAgent {
public:
    using CodingAgent::CodingAgent;

    Call readCall(const json::Value &event) const override
    {
        Call call = readCommonFields(event);
        identifyTool(call, event["tool_name"].text());
        return call;
    }

    ToolReport readReport(const json::Value &event, const Call &) const override
    {
        ToolReport report = eventNameOf(event) == "posttoolusefailure"
                                ? reportOfClaudeFailure(event["error"])
                                : reportOfOutput(joinedText(event["tool_response"]));
        if (event["tool_response"]["interrupted"].isTrue())
            report.status = Status::Error;
        report.durationMs = event["duration_ms"].integer();
        return report;
    }

    json::Value answer(const Verdict &verdict) const override
    {
        // "allow" would skip the user's own prompt.
        if (verdict.type == Verdict::Type::NoObjection)
            return {};
        constexpr std::array words{"", "allow", "deny", "ask"};
        return permissionAnswer(words.at(std::size_t(verdict.type)), verdict.reason);
    }

    /// In bypassPermissions mode it has approved an "ask" by itself.
    bool canAsk(const json::Value &event) const override
    {
        return isOneOf(event["permission_mode"].text(), {"", "default", "plan", "acceptEdits"});
    }

    const PermissionFormat *permissionFormat() const override { return &claudePermissions(); }

    std::vector<McpConfig> mcpConfigs() const override
    {
        const bool isMoved = !environmentVariable(about.folderVariable).empty();
        const ConfigPlace own{(isMoved ? folder() : homeFolder()) + "/.claude.json"};
        std::vector<McpConfig> configs{{own}};
        for (const json::Value state = settingsIn(own.path);
             const json::Member &project : state["projects"].members()) {
            configs.push_back({own, {"projects", project.key, "mcpServers"}, project.key});
            configs.push_back({.place = {project.key + "/.mcp.json"}, .project = project.key});
        }
        return configs;
    }

    json::Value configEntry(const std::string &command, HookPhase phase) const override
    {
        json::Object options{{"timeout", hookTimeoutSeconds}};
        if (phase == HookPhase::BeforeCall)
            options.push_back({"onFailure", "block"});
        return handlerGroup(command, phase, std::move(options));
    }

    /// It checks a file tool's arguments before any hook, and a call that fails there does nothing.
    bool needsNoHook(const Entry &call) const override
    {
        return call.status == Status::Error
               && isOneOf(call.function,
                          {"Read", "Write", "Edit", "MultiEdit", "NotebookEdit", "Glob", "Grep"});
    }

    /// Its history has a slash command in parts, where its hook is told the line.
    std::string typedPartOf(std::string_view text) const override
    {
        const auto command = text.starts_with("<command-") ? elementIn(text, "command-name") : std::nullopt;
        return command ? std::string(trimmed(
                   std::string(*command).append(" ").append(elementIn(text, "command-args").value_or(""))))
                       : CodingAgent::typedPartOf(text);
    }

    std::string whyHookIsOff(const InstalledHook &installed) const override
    {
        // The first of these that says anything counts.
        const std::string managed = managedPlace()->path;
        std::int64_t mostFiles = 1000;
        Strings files =
            localFileSystem().glob(managed.substr(0, managed.rfind('.')) + ".d", "*.json", mostFiles);
        std::ranges::sort(files, std::greater());
        files.push_back(managed);
        if (!installed.place.isManaged) {
            for (const std::string &file : files) {
                if (settingsIn(file)["allowManagedHooksOnly"].isTrue())
                    return file
                           + " allows only managed hooks: have an admin run `toolwarden connect claude "
                             "--managed`";
            }
            for (const std::string &project : installed.projects)
                files.insert(files.end(),
                             {project + "/.claude/settings.local.json", project + "/.claude/settings.json"});
            files.push_back(installed.place.path);
        }
        for (const std::string &file : files) {
            if (const json::Value isOff = json::Value(settingsIn(file)["disableAllHooks"]); isOff.boolean())
                return isOff.isTrue()
                           ? "the hook is switched off in " + file + ": remove disableAllHooks there"
                           : "";
        }
        return {};
    }

    std::unique_ptr<HistoryReader> historyReader(const json::Value &firstRecord,
                                                 const HistoryContext &context) const override
    {
        return claudeHistoryReader(firstRecord, context);
    }
};

} // namespace

const CodingAgent &claudeAgent()
{
    static const ClaudeCode agent(
        {
            .id = "claude",
            .title = "Claude Code",
            .folderVariable = "CLAUDE_CONFIG_DIR",
            .histories = {"projects"},
            .notHistories = {"*.meta.json", "*/sessions-index.json", "*/tool-results/*", "*/workflows/*.json",
                             "*/journal.jsonl", "*/memory/*"},
            .tools = {{kinds::shell, {"Bash", "PowerShell", "Monitor"}},
                      {kinds::fileRead, {"Read", "Glob", "Grep", "LS", "NotebookRead"}},
                      {kinds::fileWrite, {"Write", "Edit", "MultiEdit", "NotebookEdit"}},
                      {kinds::web, {"WebFetch", "WebSearch"}}},
            .skillTool = {"Skill", "skill"},
            .subagentTools = {"Task", "Agent"},
            .notTyped = {"<local-command-", "<task-notification>", "<system-reminder>", "<ide_", "<bash-",
                         "<teammate-message", "<user-prompt-submit-hook>", "[Request interrupted",
                         "Caveat: The messages below"},
        },
        {
            .config = {"settings.json"},
            .managedConfig = {"claude-code/managed-settings.json"},
            .managedCatch = "Claude Code ignores that file where settings come from its server or a device "
                            "manager, and --bare may skip it.",
            .beforeEvents = {"PreToolUse"},
            .afterEvents = {"PostToolUse", "PostToolUseFailure"},
            .endOfTurnEvents = {"Stop", "SubagentStop"},
            .sessionEvents = {"SessionStart", "UserPromptSubmit", "SessionEnd"},
            .settings = {"**/.claude/settings*.json", "**/.claude.json"},
        });
    return agent;
}

/// Only a failure states the code: success may hide a 1 from grep, or a command still in the background.
ToolReport reportOfClaudeFailure(json::Value content)
{
    constexpr std::string_view open = "<tool_use_error>";
    constexpr std::string_view close = "</tool_use_error>";
    if (const std::string_view text = content.text(); text.starts_with(open) && text.ends_with(close))
        content = json::Value(text.substr(open.size(), text.size() - open.size() - close.size()));

    const std::string_view firstLine = content.text().substr(0, content.text().find('\n'));
    const auto exitCode =
        numberAfter("Exit code ", firstLine.substr(firstLine.starts_with("Error: ") ? 7 : 0));
    const bool rejected = firstLine.starts_with("The user doesn't want to proceed");
    ToolReport report = reportOfFailure(std::move(content), rejected ? Status::Denied : Status::Error);
    report.exitCode = exitCode;
    return report;
}

} // namespace tw
