#include "core/agents/hooks/hook.h"
#include "core/json/parse.h"
#include "tests/fuzz/fuzzing.h"

/// Each agent gets an answer that it can read, and an event that is not JSON is denied.
extern "C" int LLVMFuzzerTestOneInput(const char *data, std::size_t size)
{
    using namespace tw;
    static const fuzz::Scratch scratch;
    static Gate gate(scratch.store.folder());
    const std::string event(data, size);

    for (const CodingAgent *agent : codingAgents()) {
        const std::string answer = Hook(*agent, event).pass(gate, [](Milliseconds) {}).text;
        if (!answer.empty())
            fuzz::must(json::parse(answer));
        if (!json::parseStored(event))
            fuzz::require(answer.find("Toolwarden: denied") != std::string::npos,
                          "an unreadable event is denied");
    }
    return 0;
}
