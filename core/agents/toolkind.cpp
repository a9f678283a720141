#include "core/agents/toolkind.h"

#include "core/agents/knownagent.h"
#include "core/policy/toolkinds.h"

namespace tw {
namespace {

/// Whichever agent's it is, since a log does not always say.
const char *kindOfBuiltIn(std::string_view name)
{
    for (const KnownAgent *agent : knownAgents()) {
        for (const auto &[kind, names] : agent->about.tools) {
            if (std::ranges::any_of(names,
                                    [&](std::string_view each) { return matchesWildcard(each, name); }))
                return kind;
        }
    }
    return kinds::other;
}

std::string underscored(std::string name)
{
    std::ranges::replace_if(
        name, [](unsigned char c) { return std::isalnum(c) == 0; }, '_');
    return name;
}

} // namespace

void identifyTool(Call &call, std::string_view name)
{
    constexpr std::string_view prefix = "mcp__";
    const std::size_t split =
        name.starts_with(prefix) ? name.find("__", prefix.size() + 1) : std::string_view::npos;
    if (split != std::string_view::npos && split + 2 < name.size())
        return identifyMcpTool(call, name.substr(prefix.size(), split - prefix.size()),
                               name.substr(split + 2));
    call.function = name;
    call.targetTags = {kindOfBuiltIn(name)};
}

void identifyUnderscoredTool(Call &call, std::string_view name, const Strings &servers)
{
    if (!name.starts_with("mcp_") || name.starts_with("mcp__"))
        return identifyTool(call, name);
    const std::string_view rest = name.substr(4);
    std::string_view server = rest.substr(0, rest.find('_'));
    for (const std::string &known : servers) {
        if (known.size() >= server.size() && rest.starts_with(underscored(known) + '_'))
            server = known;
    }
    if (server.size() + 1 >= rest.size())
        return identifyTool(call, name);
    identifyMcpTool(call, server, rest.substr(server.size() + 1));
}

bool identifyPrefixedTool(Call &call, std::string_view name, char separator, const Strings &servers)
{
    const std::string plain = underscored(std::string(name));
    std::string_view server;
    for (const std::string &known : servers) {
        if (known.size() > server.size() && name.size() > known.size() + 1 && name[known.size()] == separator
            && plain.starts_with(underscored(known)))
            server = known;
    }
    if (!server.empty())
        identifyMcpTool(call, server, name.substr(server.size() + 1));
    return !server.empty();
}

void identifySkill(Call &call)
{
    for (const KnownAgent *agent : knownAgents()) {
        if (const auto &[tool, argument] = agent->about.skillTool;
            !tool.empty() && tool == call.function && call.input.find(argument))
            call.skill = call.input[argument].text();
    }
}

} // namespace tw
