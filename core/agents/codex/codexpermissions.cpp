#include "core/agents/codex/codex.h"
#include "core/agents/codex/starlark.h"
#include "core/agents/permissions/permissionrule.h"
#include "core/json/toml.h"
#include "core/json/write.h"
#include "core/policy/toolkinds.h"

namespace tw {
namespace {

constexpr std::size_t mostCommandStarts = 1000;

/// Every way to choose among a pattern's alternatives. None if it is malformed or has too many.
std::vector<Strings> startsOf(const json::Value &pattern)
{
    std::vector<Strings> starts(pattern.items().empty() ? 0 : 1);
    for (const json::Value &item : pattern.items()) {
        const json::Value &choices = !item.isObject()     ? item
                                     : item.find("token") ? item["token"]
                                                          : item["any_of"];
        for (const Strings &start : std::exchange(starts, {})) {
            for (const json::Value &word : choices.itemsOrSelf()) {
                if (!word.isString() || starts.size() == mostCommandStarts)
                    return {};
                starts.emplace_back(start).emplace_back(word.text());
            }
        }
    }
    return starts;
}

/// Codex saves an approval of a whole script as the shell's arguments, while a hook gets the script alone.
bool isWholeScript(const Strings &words)
{
    return words.size() == 3 && isOneOf(words[0].substr(words[0].rfind('/') + 1), {"bash", "zsh", "sh"})
           && isOneOf(words[1], {"-lc", "-c"});
}

PermissionRule translatePrefixRule(const json::Value &fields, const PermissionFile &file)
{
    const json::Value &decision = fields["decision"];
    const Action action = decision.isNull() || decision == "allow" ? Action::Allow
                          : decision == "prompt"                   ? Action::Ask
                                                                   : Action::Deny;
    const std::vector<Strings> starts = startsOf(fields["pattern"]);
    PermissionRule rule(
        file, starts.size() == 1 ? joined(starts.front(), " ") : json::write(fields["pattern"]), action);
    rule.policy.description = fields["justification"].text();
    rule.policy.targetTags = {kinds::shell};
    if (action == Action::Deny && decision != "forbidden")
        rule.leaveOut("its decision is none of allow, prompt and forbidden");
    else if (starts.empty())
        rule.leaveOut("its pattern is not a list of words with at most 1,000 alternatives");
    else if (starts.size() == 1 && isWholeScript(starts.front()))
        rule.policy.when.push_back({"command", Operator::Equal, starts.front().back()});
    else
        rule.matchCommandStarts(starts);
    return rule;
}

Result<> addCodexRules(PermissionRules &rules, const PermissionFile &file)
{
    if (file.path.ends_with(".toml")) {
        TW_ASSIGN(const json::Value document, json::parseToml(file.text));
        for (const json::Value &fields : document["rules"]["prefix_rules"].items()) {
            if (rules.emplace_back(translatePrefixRule(fields, file)).allows())
                rules.back().ignore("requirements cannot allow");
        }
        return {};
    }
    TW_ASSIGN(const std::vector<StarlarkStatement> statements, readStarlark(file.text));
    for (const StarlarkStatement &statement : statements) {
        if (statement.function == "prefix_rule") {
            rules.push_back(translatePrefixRule(statement.arguments, file));
            continue;
        }
        // What cannot be read may be a restriction.
        PermissionRule &rule = rules.emplace_back(
            file, statement.text, contains(statement.text, "prefix_rule") ? Action::Deny : Action::Allow);
        rule.policy.targetTags = {kinds::shell};
        rule.leaveOut("only prefix_rule() with named, literal arguments is read");
    }
    return {};
}

Result<PermissionRules> readCodexPermissions(const std::vector<PermissionFile> &files)
{
    PermissionRules rules;
    for (const PermissionFile &file : files)
        TW_TRY(addCodexRules(rules, file).within(file.path));
    sortStrictestFirst(rules);
    return rules;
}

} // namespace

const PermissionFormat &codexPermissions()
{
    static const PermissionFormat format{
        {"rules/*.rules"},
        {".codex/rules/*.rules"},
        {"codex/requirements.toml"},
        readCodexPermissions,
        {"Each command of a line is decided, also where Codex would judge the script whole.",
         "An allow holds for a program as it is written, and does not take it out of Codex's sandbox."}};
    return format;
}

} // namespace tw
