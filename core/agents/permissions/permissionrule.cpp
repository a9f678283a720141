#include "core/agents/permissions/permissionrule.h"

#include "core/agents/toolkind.h"
#include "core/base/unicode.h"
#include "core/json/document.h"
#include "core/json/write.h"
#include "core/policy/toolkinds.h"

#include <QRegularExpression>

#include <re2/re2.h>

namespace tw {
namespace {

bool hasAnyOf(std::string_view text, std::string_view characters)
{
    return text.find_first_of(characters) != std::string_view::npos;
}

json::Value oneOrList(const Strings &values)
{
    return values.size() == 1 ? json::Value(values.front()) : json::Value(values);
}

} // namespace

PermissionRule::PermissionRule(const PermissionFile &file, std::string spelling, Action action)
    : text(std::move(spelling))
    , path(file.path)
    , project(file.project)
    , policy{.action = action}
{
}

void PermissionRule::leaveOut(const std::string &why)
{
    fate = Fate::LeftOut;
    caveat = why;
}

void PermissionRule::ignore(const std::string &why)
{
    fate = Fate::Moot;
    caveat = why;
}

void PermissionRule::broaden(const std::string &why)
{
    if (allows())
        leaveOut("a policy would allow more, since " + why);
    else if (fate == Fate::Carried)
        caveat = "the policy holds for more calls, since " + why;
}

void PermissionRule::matchTool(std::string_view name)
{
    if (name == "*")
        return;
    Call call;
    identifyTool(call, name);
    const bool isShell = call.targetTags == Strings{kinds::shell};
    if (!contains(name, "*"))
        policy.targetTags = *call.targetTags;
    if (!isShell)
        policy.allowFunctions = {std::string(name)};
}

void PermissionRule::matchMcpTool(std::string_view server, std::string_view tool)
{
    policy.targetTags = {server == "*" ? "mcp" : "mcp:" + std::string(server)};
    if (!tool.empty() && tool != "*")
        policy.allowFunctions = {std::string(tool)};
}

void PermissionRule::matchCommand(std::string_view pattern)
{
    policy.targetTags = {kinds::shell};
    std::string words(trimmed(pattern));
    if (words == "*")
        return;
    const bool hasQuotes = hasAnyOf(words, "'\"\\");
    const bool isLine = hasAnyOf(words, "|&;<>()`\n");
    if (!contains(words, "*") && (isLine || (hasQuotes && allows()))) {
        policy.when.push_back({"command", Operator::Equal, words});
    } else if (isLine) {
        policy.when.push_back({"command", Operator::Glob, '*' + words + '*'});
        broaden("its * can stand for further commands in the line");
    } else {
        std::erase_if(words, [](char c) { return c == '\'' || c == '"' || c == '\\'; });
        policy.when.push_back({"@command", Operator::Glob, words});
        if (hasQuotes)
            broaden("commands are matched without their quotes");
    }
}

void PermissionRule::matchCommandStarts(const std::vector<Strings> &starts)
{
    policy.targetTags = {kinds::shell};
    Strings globs;
    Strings expressions;
    for (const Strings &words : starts) {
        globs.push_back(joined(words, " ") + " *");
        expressions.push_back(RE2::QuoteMeta(joined(words, " ")) + "( .*)?");
        if (std::ranges::any_of(words, [](const std::string &word) { return hasAnyOf(word, " \n"); }))
            broaden("a word with a space in it cannot be told from two");
    }
    const bool hasStar =
        std::ranges::any_of(globs, [](const std::string &glob) { return std::ranges::count(glob, '*') > 1; });
    policy.when.push_back(
        {"@command", hasStar ? Operator::Matches : Operator::Glob, oneOrList(hasStar ? expressions : globs)});
}

void PermissionRule::matchFiles(const char *kind, Strings patterns)
{
    for (std::string &pattern : patterns) {
        if (!hasAnyOf(pattern, "?[{"))
            continue;
        pattern = toQString(pattern)
                      .replace(QRegularExpression(QStringLiteral(R"((\?|\[[^\]]*\]|\{[^}]*\})+)")),
                               QStringLiteral("*"))
                      .toStdString();
        broaden("path patterns have * but no ?, [] or {}");
    }
    // Through its effects, a restriction also reaches the commands that write, such as `sed -i`.
    if (std::string_view(kind) == kinds::fileWrite && !allows())
        policy.when.push_back({"@effect", Operator::In, Strings{"file.write", "file.delete"}});
    else
        policy.targetTags = {kind};
    policy.when.push_back({"@path", Operator::Glob, oneOrList(patterns)});
}

void PermissionRule::matchHost(std::string_view pattern)
{
    std::string host = lowered(trimmed(pattern));
    if (host.ends_with('.'))
        host.pop_back();
    policy.targetTags = {kinds::web};
    const std::string_view below = host.starts_with("*.") ? std::string_view(host).substr(2) : host;
    if (host == "*" || !contains(below, "*")) {
        policy.when.push_back({"@host", Operator::Glob, host});
        return;
    }
    // Any other star stays within one label.
    const QString expression =
        toQString(RE2::QuoteMeta(std::string(below))).replace(QStringLiteral("\\*"), QStringLiteral("[^.]*"));
    policy.when.push_back(
        {"@host", Operator::Matches, (below == host ? "" : ".*\\.") + expression.toStdString()});
}

void PermissionRule::matchArgument(const std::string &name, std::string_view pattern)
{
    if (pattern != "*")
        policy.when.push_back({name, Operator::Glob, pattern});
}

std::pair<std::string_view, std::optional<std::string_view>> splitSpecifier(std::string_view rule)
{
    rule = trimmed(rule);
    const std::size_t open = rule.find('(');
    if (open == std::string_view::npos || !rule.ends_with(')'))
        return {rule, std::nullopt};
    return {rule.substr(0, open), rule.substr(open + 1, rule.size() - open - 2)};
}

Result<PermissionRules> readPermissionLists(const std::vector<PermissionFile> &files,
                                            void (*translate)(PermissionRule &, const PermissionFile &))
{
    PermissionRules rules;
    for (const PermissionFile &file : files) {
        TW_ASSIGN(const json::Value document, json::parseDocument(file.text).within(file.path));
        for (const Action action : {Action::Deny, Action::Ask, Action::Allow}) {
            const json::Value &list = document["permissions"][nameOf(action)];
            if (!list.isNull() && !list.isArray())
                return invalid(file.path + ": permissions." + std::string(nameOf(action))
                               + " must be a list");
            for (const json::Value &item : list.items()) {
                PermissionRule &rule = rules.emplace_back(file, json::plainText(item), action);
                const std::string_view tool = splitSpecifier(item.text()).first;
                tool.empty() || hasAnyOf(tool, "() ") ? rule.ignore("it is not Tool or Tool(specifier)")
                                                      : translate(rule, file);
            }
        }
    }
    sortStrictestFirst(rules);
    return rules;
}

void sortStrictestFirst(PermissionRules &rules)
{
    std::ranges::stable_sort(rules, std::greater(),
                             [](const PermissionRule &rule) { return strictnessOf(rule.policy.action); });
}

} // namespace tw
