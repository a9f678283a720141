#include <toolwarden/toolwarden.h>

#include <iostream>

namespace {

std::string dispatch(const std::string &tool, const std::string &arguments)
{
    std::cout << "dispatched " << tool << ' ' << arguments << '\n';
    return "done";
}

template<class Guarded>
void attempt(const char *who, const Guarded &call, const char *tool, const char *arguments)
{
    try {
        call(tool, arguments);
    } catch (const toolwarden::ToolNotAllowedError &error) {
        std::cout << who << " refused: " << error.what() << '\n';
    }
}

} // namespace

int main()
{
    // In memory, with no store.
    const toolwarden::Allowlist tools({"web_search", "read_file"});
    attempt("script", toolwarden::guard(tools, dispatch), "exec_shell", R"({"command": "id"})");

    // Held to the store's allowlists and policies, and recorded there.
    const auto supervisor = toolwarden::guard(toolwarden::StoreGuard("supervisor"), dispatch);
    const auto worker =
        toolwarden::guard(toolwarden::StoreGuard("worker-1").withCallerTags({"worker"}), dispatch);
    attempt("supervisor", supervisor, "exec_shell", R"({"command": "id"})");
    attempt("worker", worker, "write_file", R"({"path": "draft.md"})");
    attempt("supervisor", supervisor, "write_file", R"({"path": "report.md"})");
}
