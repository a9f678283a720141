#include "core/json/parse.h"
#include "core/mcp/mediator.h"
#include "tests/fuzz/fuzzing.h"

/// A line that starts with "<" comes from the server. Whatever is said, a denied call never reaches it.
extern "C" int LLVMFuzzerTestOneInput(const char *data, std::size_t size)
{
    using namespace tw;
    static const fuzz::Scratch scratch;
    static Gate gate(scratch.store.folder());

    const auto toServer = [](std::string_view line) {
        const json::Value value = json::parseStored(line).value_or(json::Value());
        for (const json::Value &message : value.itemsOrSelf())
            fuzz::require(message["method"] != "tools/call" || message["params"]["name"] != "forbidden",
                          "a denied call is held back");
    };
    mcp::Mediator mediator(gate, {.caller = "fuzzer", .target = "server"},
                           {toServer, [](std::string_view) {}, [](const Error &) {}});
    for (const std::string_view line : splitLines({data, size})) {
        if (line.starts_with('<'))
            mediator.fromServer(std::string(line.substr(1)) + '\n');
        else
            mediator.fromClient(std::string(line) + '\n');
    }
    mediator.serverEnded("the input ended");
    return 0;
}
