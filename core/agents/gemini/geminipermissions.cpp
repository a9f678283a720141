#include "core/agents/gemini/gemini.h"
#include "core/agents/permissions/permissionrule.h"
#include "core/agents/toolkind.h"
#include "core/json/toml.h"
#include "core/json/write.h"
#include "core/policy/toolkinds.h"

#include <QByteArrayList>
#include <map>
#include <re2/re2.h>

namespace tw {
namespace {

constexpr const char *geminiShellTool = "run_shell_command";

void matchGeminiTool(PermissionRule &rule, std::string_view tool, std::string_view server)
{
    Call call;
    identifyUnderscoredTool(call, tool);
    if (!server.empty())
        rule.matchMcpTool(server, tool);
    else if (tool == "mcp_*")
        rule.matchMcpTool("*", "*");
    else if (tool.starts_with("mcp_") && tool.ends_with("_*"))
        rule.matchMcpTool(tool.substr(4, tool.size() - 6), "*");
    else if (!call.target.empty())
        rule.matchMcpTool(call.target, call.function);
    else
        rule.matchTool(tool);
    if (server.empty() && !tool.ends_with('*') && !call.target.empty() && contains(call.function, "_"))
        rule.caveat = "the server is taken to be " + quote(call.target) + ", up to the first underscore";
}

/// Gemini tries its expressions on the arguments written as JSON, so only one that stays within a value can
/// be kept.
void matchGeminiExpression(PermissionRule &rule, const std::string &argument, std::string expression)
{
    const bool isWhole = expression.ends_with('"');
    if (isWhole)
        expression.pop_back();
    if (contains(expression, "\"") || contains(expression, "\\\\") || expression.starts_with('^')
        || expression.ends_with('$'))
        return rule.leaveOut("its expression depends on how the arguments are written as JSON");
    const bool hasOperators =
        argument == "@command" && RE2::PartialMatch(expression, R"([<>;&`]|\\\||\[\|\]|\\\$\\\()");
    expression = "(?:" + expression + (isWhole ? ")" : ").*");
    if (hasOperators && !rule.allows()) {
        rule.policy.when.push_back({"command", Operator::Matches, R"((?s)(.*[;&|(\n]\s*)?)" + expression});
        return rule.broaden("an expression with a shell operator is tried on the whole line");
    }
    rule.policy.when.push_back({argument, Operator::Matches, expression});
    if (hasOperators)
        rule.caveat = "it is tried on each command of a line, without the operators between them";
}

void matchGeminiArguments(PermissionRule &rule, const json::Value &fields)
{
    std::vector<Strings> starts;
    for (const json::Value &prefix : fields["commandPrefix"].itemsOrSelf()) {
        if (!trimmed(prefix.text()).empty())
            for (starts.emplace_back();
                 const QByteArray &word : QByteArrayView(prefix.text()).toByteArray().simplified().split(' '))
                starts.back().push_back(word.toStdString());
    }
    const std::string pattern(fields["argsPattern"].text());
    std::string name;
    std::string value;
    if (!starts.empty())
        rule.matchCommandStarts(starts);
    else if (fields["commandRegex"].isString())
        matchGeminiExpression(rule, "@command", std::string(fields["commandRegex"].text()));
    else if (RE2::FullMatch(pattern, R"re("(\w+)":"(.*))re", &name, &value))
        matchGeminiExpression(rule, name == "command" ? "@command" : name, value);
    else if (!pattern.empty())
        rule.leaveOut("its argsPattern is not about the start of one argument");
    else if (fields.find("commandPrefix") || fields.find("commandRegex") || fields.find("argsPattern"))
        rule.leaveOut("its pattern is empty or is not text");
}

PermissionRule translateGeminiRule(const json::Value &fields, const std::string &tool,
                                   const PermissionFile &file)
{
    const json::Value &decision = fields["decision"];
    std::string text = (fields.find("mcpName") ? json::plainText(fields["mcpName"]) + '/' : "") + tool;
    for (const char *key : {"commandPrefix", "commandRegex", "argsPattern"})
        text += fields.find(key) ? ' ' + json::plainText(fields[key]) : "";
    PermissionRule rule(file, text,
                        decision == "allow"      ? Action::Allow
                        : decision == "ask_user" ? Action::Ask
                                                 : Action::Deny);
    rule.policy.description = fields["denyMessage"].text();
    matchGeminiTool(rule, tool, fields["mcpName"].text());
    matchGeminiArguments(rule, fields);
    for (const std::string key : {"modes", "subagent", "toolAnnotations", "interactive"}) {
        if (fields.find(key))
            rule.broaden("a policy cannot look at " + key);
    }
    if (rule.policy.action == Action::Deny && decision != "deny")
        rule.leaveOut("its decision is none of allow, deny and ask_user");
    if (!file.project.empty())
        rule.ignore("Gemini CLI does not load a project's policies");
    return rule;
}

Result<PermissionRules> readGeminiPermissions(const std::vector<PermissionFile> &files)
{
    std::map<std::tuple<bool, std::int64_t, int>, PermissionRules, std::greater<>> byRank;
    for (const PermissionFile &file : files) {
        TW_ASSIGN(const json::Value document, json::parseToml(file.text).within(file.path));
        for (const json::Value &fields : document["rule"].items()) {
            const char *unnamed =
                fields.find("commandPrefix") || fields.find("commandRegex") ? geminiShellTool : "*";
            for (const json::Value &tool : fields["toolName"].itemsOrSelf()) {
                PermissionRule rule =
                    translateGeminiRule(fields, tool.isNull() ? unnamed : json::plainText(tool), file);
                byRank[{file.isSystems, fields["priority"].integer().value_or(0),
                        strictnessOf(rule.policy.action)}]
                    .push_back(rule);
            }
        }
    }
    PermissionRules rules;
    for (const auto &[rank, equals] : byRank)
        rules.insert(rules.end(), equals.begin(), equals.end());
    return rules;
}

} // namespace

const PermissionFormat &geminiPermissions()
{
    static const PermissionFormat format{
        {"policies/*.toml"},
        {".gemini/policies/*.toml"},
        {"gemini-cli/policies/*.toml"},
        readGeminiPermissions,
        {"A redirection is decided as a write of its file, where Gemini CLI would ask.",
         "An expression is tried on one argument or command, and cannot run on into the next."}};
    return format;
}

} // namespace tw
