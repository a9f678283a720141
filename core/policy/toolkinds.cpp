#include "core/policy/toolkinds.h"

namespace tw {
namespace {

/// The reference filesystem server's tools, under whatever name the server runs. Null for others.
const char *kindOfMcpTool(std::string_view tool)
{
    if (isOneOf(tool, {"read_file", "read_text_file", "read_media_file", "read_multiple_files",
                       "list_directory", "list_directory_with_sizes", "directory_tree", "search_files",
                       "get_file_info", "list_allowed_directories"}))
        return kinds::fileRead;
    return isOneOf(tool, {"write_file", "edit_file", "create_directory", "move_file"}) ? kinds::fileWrite
                                                                                       : nullptr;
}

} // namespace

void identifyMcpTool(Call &call, std::string_view server, std::string_view tool)
{
    call.function = tool;
    call.target = server;
    Strings &tags = call.targetTags.emplace(Strings{"mcp"});
    if (!server.empty())
        tags.push_back("mcp:" + call.target);
    if (const char *kind = kindOfMcpTool(tool))
        tags.emplace_back(kind);
}

std::string_view serverOfNamespace(std::string_view name)
{
    if (!name.starts_with("mcp__"))
        return {};
    name.remove_prefix(5);
    return name.size() > 2 && name.ends_with("__") ? name.substr(0, name.size() - 2) : name;
}

} // namespace tw
