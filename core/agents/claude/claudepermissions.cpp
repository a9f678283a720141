#include "core/agents/claude/claude.h"
#include "core/agents/permissions/permissionrule.h"
#include "core/json/document.h"
#include "core/policy/toolkinds.h"
#include <re2/re2.h>

namespace tw {
namespace {

/// From a pattern in the manner of .gitignore.
Strings pathsOfClaudePattern(std::string pattern, const PermissionRule &rule, const PermissionFile &file)
{
    const bool isFolder = pattern.ends_with('/');
    if (isFolder)
        pattern.pop_back();
    const std::size_t slash = pattern.find('/');
    const bool isAtAnyDepth =
        slash == std::string::npos || (!rule.allows() && pattern.substr(slash) == "/**");
    if (pattern.starts_with("//"))
        pattern.erase(0, 1);
    else if (pattern.starts_with('/'))
        pattern.insert(0, file.project.empty() ? file.path.substr(0, file.path.rfind('/')) : file.project);
    else if (pattern.starts_with("./"))
        pattern.replace(0, 1, rule.projectFolder());
    else if (pattern != "~" && !pattern.starts_with("~/"))
        pattern.insert(0, rule.projectFolder() + (isAtAnyDepth && !pattern.starts_with("**") ? "/**/" : "/"));
    if (isFolder)
        return {pattern + "/**"};
    // A name without a star may be a folder's, and then stands for all that is in it.
    const std::string name = pattern.substr(pattern.rfind('/') + 1);
    const bool mayBeFolder = !contains(name, "*") || (name == "*" && !rule.allows());
    return mayBeFolder ? Strings{pattern, pattern + "/**"} : Strings{pattern};
}

void translateClaudeFileRule(PermissionRule &rule, bool edits, std::string_view pattern,
                             const PermissionFile &file)
{
    if (pattern.starts_with('!'))
        return rule.leaveOut("a pattern cannot be negated");
    rule.policy.targetTags.clear();
    rule.matchFiles(edits ? kinds::fileWrite : kinds::fileRead,
                    pathsOfClaudePattern(std::string(pattern), rule, file));
    if (!edits && rule.policy.action == Action::Deny)
        rule.policy.targetTags.emplace_back(kinds::fileWrite);
}

void translateClaudeMcpRule(PermissionRule &rule, std::string_view name)
{
    const std::size_t split = name.find("__");
    const std::string_view server = name.substr(0, split);
    if (rule.allows() && contains(server, "*"))
        return rule.ignore("Claude Code ignores an allow with a * in the server's name");
    rule.matchMcpTool(server, split == std::string_view::npos ? "" : name.substr(split + 2));
}

void translateClaudeParameter(PermissionRule &rule, std::string_view specifier)
{
    const std::size_t colon = specifier.find(':');
    const std::string name(specifier.substr(0, colon));
    if (colon == std::string_view::npos)
        rule.broaden("what " + quote(specifier) + " means for this tool is not known");
    else if (rule.allows() || isOneOf(name, {"command", "file_path", "path", "url"}))
        rule.ignore("Claude Code ignores such a rule on the parameter " + quote(name));
    else if (const std::string_view value = specifier.substr(colon + 1); value == "true" || value == "false")
        rule.policy.when.push_back({name, Operator::Equal, value == "true"});
    else
        rule.policy.when.push_back({name, Operator::Glob, value});
}

bool isOnShellParameter(std::string_view specifier)
{
    return isOneOf(specifier.substr(0, specifier.find(':')),
                   {"run_in_background", "dangerouslyDisableSandbox", "description"})
           && contains(specifier, ":");
}

void translateClaudeRule(PermissionRule &rule, const PermissionFile &file)
{
    const auto [tool, given] = splitSpecifier(rule.text);
    std::string specifier(given.value_or("*"));
    // Claude Code escapes these when it saves a rule.
    RE2::GlobalReplace(&specifier, R"re(\\([()\\]))re", R"(\1)");
    if (rule.allows() && contains(tool, "*") && !tool.starts_with("mcp__"))
        return rule.ignore("Claude Code ignores an allow with a * in the tool's name");
    tool.starts_with("mcp__") ? translateClaudeMcpRule(rule, tool.substr(5)) : rule.matchTool(tool);
    if (isOneOf(tool, {"Read", "Edit"}))
        rule.policy.allowFunctions.clear();
    if (isOneOf(tool, {"Agent", "Task"}))
        rule.policy.allowFunctions = {"Agent", "Task"};
    if (tool == "PowerShell")
        rule.policy.allowFunctions = {"PowerShell"};
    if (specifier == "*" || specifier.empty())
        return;

    if (isOneOf(tool, {"Bash", "PowerShell"}) && !isOnShellParameter(specifier)) {
        rule.matchCommand(specifier.ends_with(":*") ? specifier.substr(0, specifier.size() - 2) + " *"
                                                    : specifier);
    } else if (isOneOf(tool, {"Read", "Edit"})) {
        translateClaudeFileRule(rule, tool == "Edit", specifier, file);
    } else if (isOneOf(tool, {"Write", "Glob", "NotebookEdit", "MultiEdit"})) {
        rule.ignore("Claude Code ignores a path on " + std::string(tool) + "; it belongs on "
                    + (tool == "Glob" ? "Read" : "Edit"));
    } else if (tool == "WebFetch" && specifier.starts_with("domain:")) {
        rule.policy.allowFunctions.clear();
        rule.matchHost(specifier.substr(7));
    } else if (tool == "WebFetch" && contains(specifier, "://")) {
        rule.ignore("Claude Code matches WebFetch by domain:HOST, and never by a URL");
    } else if (tool == "Skill") {
        rule.matchArgument("skill", specifier);
    } else if (isOneOf(tool, {"Agent", "Task"}) && !contains(specifier, ":")) {
        rule.matchArgument("subagent_type", specifier);
    } else {
        translateClaudeParameter(rule, specifier);
    }
}

Result<PermissionRules> readClaudePermissions(const std::vector<PermissionFile> &files)
{
    TW_ASSIGN(PermissionRules rules, readPermissionLists(files, translateClaudeRule));
    const bool onlyManaged = std::ranges::any_of(files, [](const PermissionFile &file) {
        return file.isSystems
               && json::parseDocument(file.text)
                      .value_or(json::Value())["allowManagedPermissionRulesOnly"]
                      .isTrue();
    });
    for (PermissionRule &rule : rules) {
        if (onlyManaged && !std::ranges::find(files, rule.path, &PermissionFile::path)->isSystems)
            rule.ignore("the system's settings have allowManagedPermissionRulesOnly");
    }
    return rules;
}

} // namespace

const PermissionFormat &claudePermissions()
{
    static const PermissionFormat format{
        {"settings.json"},
        {".claude/settings.json", ".claude/settings.local.json"},
        {"claude-code/managed-settings.json", "claude-code/managed-settings.d/*.json"},
        readClaudePermissions,
        {"An allow does not see past timeout, nice or VAR=x, and a deny or ask also sees past sudo.",
         "A relative path starts at the project's root, and matches nothing in a session in the home "
         "folder."}};
    return format;
}

} // namespace tw
