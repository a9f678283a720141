#include "core/agents/toolkind.h"

#include <map>

namespace tw {

ToolIdentity identifyClaudeTool(std::string_view name)
{
    constexpr std::string_view mcpPrefix = "mcp__";
    const std::size_t split =
        name.starts_with(mcpPrefix) ? name.find("__", mcpPrefix.size() + 1) : std::string_view::npos;
    if (split != std::string_view::npos && split + 2 < name.size()) {
        const std::string server(name.substr(mcpPrefix.size(), split - mcpPrefix.size()));
        return {std::string(name.substr(split + 2)), server, {"mcp", "mcp:" + server}};
    }

    static const std::map<std::string_view, std::string> kinds{{"Bash", "shell"},
                                                               {"PowerShell", "shell"},
                                                               {"Read", "file-read"},
                                                               {"Glob", "file-read"},
                                                               {"Grep", "file-read"},
                                                               {"LS", "file-read"},
                                                               {"NotebookRead", "file-read"},
                                                               {"Write", "file-write"},
                                                               {"Edit", "file-write"},
                                                               {"MultiEdit", "file-write"},
                                                               {"NotebookEdit", "file-write"},
                                                               {"WebFetch", "web"},
                                                               {"WebSearch", "web"}};
    const auto kind = kinds.find(name);
    return {std::string(name), {}, {kind == kinds.end() ? "other" : kind->second}};
}

} // namespace tw
