#include "core/platform/system.h"
#include "core/policy/parts.h"

#include <algorithm>
#include <cstdlib>

/// Whatever the line, reading it ends, and gives a part that every policy sees.
extern "C" int LLVMFuzzerTestOneInput(const char *data, std::size_t size)
{
    tw::PathResolver resolver(tw::localFileSystem());
    const tw::json::Value input = tw::json::Object{{"command", std::string(data, size)}};
    const std::vector<tw::Part> parts =
        tw::partsOf({"Bash", input, "/nonexistent", tw::ToolUse::Shell}, {true, true}, resolver);
    if (std::ranges::count(parts, tw::Part::Role::Own, &tw::Part::role) == 0)
        std::abort();
    return 0;
}
