#include "core/agents/cursor/cursor.h"
#include "core/agents/permissions/permissionrule.h"
#include "core/policy/toolkinds.h"

namespace tw {
namespace {

void translateCursorRule(PermissionRule &rule, const PermissionFile &)
{
    const auto [tool, given] = splitSpecifier(rule.text);
    const std::string specifier(given.value_or(""));
    const std::size_t colon = specifier.find(':');
    const std::string first = specifier.substr(0, colon);
    const std::string rest = colon == std::string::npos ? "*" : specifier.substr(colon + 1);
    if (rule.policy.action == Action::Ask)
        return rule.ignore("Cursor has no list of asks");
    if (specifier.empty() || !isOneOf(tool, {"Shell", "Read", "Write", "WebFetch", "Mcp"}))
        return rule.ignore("it is none of Shell(), Read(), Write(), WebFetch() and Mcp() with a pattern");
    if (tool == "Shell")
        return rule.matchCommand(specifier == "*" ? specifier : first + ' ' + rest);
    if (tool == "WebFetch")
        return rule.matchHost(specifier);
    if (tool == "Mcp")
        return rule.matchMcpTool(first, rest);
    const bool isRelative = !specifier.starts_with('/') && !specifier.starts_with("~/");
    rule.matchFiles(tool == "Read" ? kinds::fileRead : kinds::fileWrite,
                    {isRelative
                         ? rule.projectFolder() + '/' + specifier.substr(specifier.starts_with("./") ? 2 : 0)
                         : specifier});
}

} // namespace

const PermissionFormat &cursorPermissions()
{
    static const PermissionFormat format{
        {"cli-config.json"},
        {".cursor/cli.json"},
        {},
        [](const std::vector<PermissionFile> &files) {
            return readPermissionLists(files, translateCursorRule);
        },
        {"Each command of a line is decided, and a deny also sees past wrappers such as sudo.",
         "A relative path starts at the project's root, and matches nothing in a session in the home "
         "folder."}};
    return format;
}

} // namespace tw
