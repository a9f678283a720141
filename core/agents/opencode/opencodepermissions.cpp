#include "core/agents/opencode/opencode.h"
#include "core/agents/permissions/permissionrule.h"
#include "core/json/document.h"
#include "core/json/write.h"
#include "core/policy/toolkinds.h"
#include <map>

namespace tw {
namespace {

constexpr std::string_view outsideProjectKey = "external_directory";

/// OpenCode's `*` also matches a slash, so each stands for part of a name or for a run of folders.
Strings withStarsCrossingFolders(const std::string &pattern, std::size_t from = 0)
{
    if (pattern == "*")
        return {"/**"};
    const std::size_t star = pattern.find('*', from);
    if (star == std::string::npos)
        return {pattern};
    const std::size_t end = std::min(pattern.find_first_not_of('*', star), pattern.size());
    const bool startsName = star == 0 || pattern[star - 1] == '/';
    Strings patterns;
    for (const std::string &stars :
         startsName ? Strings{end == pattern.size() ? "**" : "**/*"} : Strings{"*", "*/**/*"}) {
        const Strings more = withStarsCrossingFolders(std::string(pattern).replace(star, end - star, stars),
                                                      star + stars.size());
        patterns.insert(patterns.end(), more.begin(), more.end());
    }
    return patterns;
}

std::string withTilde(std::string pattern)
{
    return pattern.starts_with("$HOME") ? pattern.replace(0, 5, "~") : pattern;
}

void matchOpenCodeFiles(PermissionRule &rule, const char *kind, const std::string &pattern)
{
    const bool isAbsolute = pattern.starts_with('/') || pattern.starts_with('~');
    rule.matchFiles(kind, withStarsCrossingFolders(isAbsolute || pattern.starts_with('*')
                                                       ? pattern
                                                       : rule.projectFolder() + '/' + pattern));
    if (isAbsolute)
        rule.broaden("OpenCode matches only paths from the worktree, and so never this one");
}

void translateOpenCodeRule(PermissionRule &rule, const std::string &key, std::string pattern,
                           const Strings &servers)
{
    static const std::map<std::string, std::string> arguments{
        {"glob", "pattern"},    {"grep", "pattern"},       {"webfetch", "url"},
        {"websearch", "query"}, {"task", "subagent_type"}, {"skill", "name"}};
    const bool hasMark = contains(pattern, "?");
    std::ranges::replace(pattern, '?', '*');
    Call call;
    identifyOpenCodeTool(call, key, servers);
    if (key == "doom_loop") {
        rule.ignore("it is about repeated calls, for which there is the starter pack on sequences");
    } else if (key == "bash" || key == "shell") {
        rule.matchCommand(pattern);
    } else if (std::ranges::count(pattern, '*') > 8) {
        rule.leaveOut("it has more than 8 stars");
    } else if (key == "edit" && pattern == "*") {
        rule.policy.targetTags = {kinds::fileWrite};
    } else if ((key == "read" || key == "edit") && pattern != "*") {
        matchOpenCodeFiles(rule, key == "read" ? kinds::fileRead : kinds::fileWrite, withTilde(pattern));
    } else if (key == outsideProjectKey) {
        rule.policy.targetTags = {kinds::fileRead, kinds::fileWrite};
        rule.policy.when = {{"@path", Operator::Glob, withStarsCrossingFolders(withTilde(pattern))}};
    } else {
        call.target.empty() ? rule.matchTool(key) : rule.matchMcpTool(call.target, call.function);
        if (arguments.contains(key))
            rule.matchArgument(arguments.at(key), pattern);
        else if (pattern != "*")
            rule.broaden("what a pattern means for this tool is not known");
    }
    if (hasMark)
        rule.broaden("patterns have * but no ?");
}

/// Visits each key, pattern and action in the order of the file.
void visitOpenCodeRules(
    const json::Value &config,
    const std::function<void(const std::string &, const std::string &, const json::Value &)> &visit)
{
    if (config["permission"].isString())
        visit("*", "*", config["permission"]);
    for (const auto &[key, value] : config["permission"].members()) {
        if (!value.isObject())
            visit(key, "*", value);
        for (const auto &[pattern, action] : value.members())
            visit(key, pattern, action);
    }
    for (const json::Value &item : config["permissions"].items())
        visit(json::plainText(item["action"]),
              item.find("resource") ? json::plainText(item["resource"]) : "*", item["effect"]);
}

/// These are a second check beside the others. An allow only excepts its paths from the restrictions before
/// it.
void addOutsideProjectRules(PermissionRules &rules, PermissionRules outside)
{
    std::map<std::string, Strings> exceptedByProject;
    std::ranges::reverse(outside);
    for (PermissionRule &rule : outside) {
        if (rule.allows() && rule.fate == PermissionRule::Fate::Carried) {
            for (const json::Value &path : rule.policy.when.front().values())
                exceptedByProject[rule.project].emplace_back(path.text());
            rule.ignore(
                rule.project.empty()
                    ? "it allows nothing by itself, and is an exception in the other external_directory rules"
                    : "it is an exception in its project's external_directory rules, but not in those that "
                      "hold everywhere");
        }
        Strings excepted{"$PROJECT/**"};
        for (const auto &[project, paths] : exceptedByProject) {
            if (project.empty() || project == rule.project)
                excepted.insert(excepted.end(), paths.begin(), paths.end());
        }
        rule.policy.when.push_back({"@path", Operator::NotGlob, excepted});
        const bool denies = rule.policy.action == Action::Deny;
        const auto place =
            denies ? rules.begin() : std::ranges::find_if(rules, [](const PermissionRule &each) {
                return each.allows() && each.fate == PermissionRule::Fate::Carried;
            });
        if (rule.policy.action == Action::Ask
            && std::any_of(place, rules.end(),
                           [](const PermissionRule &each) { return each.policy.action == Action::Deny; }))
            rule.caveat = "outside the project it asks, also where a rule below it would deny";
        rules.insert(place, std::move(rule));
    }
}

Result<PermissionRules> readOpenCodePermissions(const std::vector<PermissionFile> &files)
{
    std::vector<json::Value> configs;
    Strings servers;
    for (const PermissionFile &file : files) {
        TW_ASSIGN(configs.emplace_back(), json::parseDocument(file.text).within(file.path));
        std::ranges::transform(configs.back()["mcp"].members(), std::back_inserter(servers),
                               &json::Member::key);
    }
    PermissionRules rules;
    PermissionRules outside;
    for (std::size_t i = 0; i < files.size(); ++i) {
        const auto add = [&](const std::string &mode, const std::string &key, const std::string &pattern,
                             const json::Value &word) {
            const Result<Action> action = parseEnum<Action>(word.text());
            std::string text = mode.empty() ? "" : mode + ": ";
            text.append(key).append(pattern == "*" ? "" : ' ' + pattern);
            PermissionRule rule(files[i], text, action.value_or(Action::Deny));
            translateOpenCodeRule(rule, key, pattern, servers);
            if (!action)
                rule.leaveOut(action.error().message);
            if (!mode.empty())
                rule.leaveOut("it holds for one of OpenCode's own agents, which a hook cannot tell apart");
            (key == outsideProjectKey ? outside : rules).push_back(std::move(rule));
        };
        visitOpenCodeRules(configs[i], std::bind_front(add, ""));
        for (const auto &[mode, config] : configs[i]["agent"].members())
            visitOpenCodeRules(config, std::bind_front(add, mode));
    }
    std::ranges::reverse(rules);
    addOutsideProjectRules(rules, std::move(outside));
    return rules;
}

} // namespace

const PermissionFormat &openCodePermissions()
{
    static const PermissionFormat format{{"opencode.json", "opencode.jsonc"},
                                         {"opencode.json", "opencode.jsonc"},
                                         {"opencode/opencode.json", "opencode/opencode.jsonc"},
                                         readOpenCodePermissions,
                                         {"OpenCode's built-in asks about .env files and other folders are "
                                          "not in its files, and are not imported.",
                                          "A deny or ask also sees past wrappers such as sudo."}};
    return format;
}

} // namespace tw
