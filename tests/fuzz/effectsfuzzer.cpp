#include "core/effects/reading.h"
#include "core/platform/system.h"

#include <cstdlib>

/// Whatever the text, each of the readers ends, and every effect has a source.
extern "C" int LLVMFuzzerTestOneInput(const char *data, std::size_t size)
{
    using namespace tw;
    const std::string text(data, size);
    const json::Value line = json::Object{{"command", text}};
    const json::Value fish = json::Object{{"command", Strings{"fish", "-c", text}}};
    const json::Value code = json::Object{{"code", text}, {"sql", text}, {"url", text}};
    const json::Value search = json::Object{{"glob", text}};
    for (const CallToRead &call :
         {CallToRead{"Bash", line, "/nonexistent", ToolUse::Shell},
          CallToRead{"PowerShell", line, "/nonexistent", ToolUse::Shell},
          CallToRead{"shell", fish, "", ToolUse::Shell}, CallToRead{"execute_code", code, "/nonexistent"},
          CallToRead{"Grep", search, "/nonexistent", ToolUse::Reads}}) {
        PathResolver resolver(localFileSystem(), call.cwd, "/nonexistent/store");
        const Reading reading = readCall(call, *effects::Knowledge::builtIn(), resolver);
        for (const FoundEffect &each : reading.found) {
            if (each.source >= reading.sources.size())
                std::abort();
        }
    }
    return 0;
}
