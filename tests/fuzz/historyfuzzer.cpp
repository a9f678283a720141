#include "core/agents/histories/historyfile.h"
#include "core/audit/entryformat.h"
#include "core/json/parse.h"
#include "core/store/trail/calllog.h"
#include "tests/fuzz/fuzzing.h"

#include <fstream>

/// Whatever an importer makes of a file can be stored, and exported as valid JSON.
extern "C" int LLVMFuzzerTestOneInput(const char *data, std::size_t size)
{
    using namespace tw;
    static fuzz::Scratch scratch;
    static const Scrubber scrubber({});
    const std::string path = scratch.store.folder().file("history.jsonl");
    std::ofstream(path, std::ios::binary).write(data, std::streamsize(size));

    std::vector<ImportedCall> calls;
    HistoryFile file(
        path, scrubber, [&](ImportedCall call) { calls.push_back(std::move(call)); }, false);
    std::ignore = file.read([](std::int64_t) { return true; });
    for (const ImportedCall &call : calls) {
        fuzz::must(json::parseStored(toJsonLine(call.entry)));
        std::ignore = summarize(call.entry);
    }

    // It is rolled back, so that each input meets the same store.
    MergeCounts counts;
    std::ignore = scratch.store.transaction([&]() -> Result<> {
        fuzz::must(CallLog(scratch.store).merge(calls, counts));
        return cancelled();
    });
    return 0;
}
