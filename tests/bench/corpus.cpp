#include "core/platform/outputfile.h"
#include "tests/bench/bench.h"
#include "tests/bench/callgenerator.h"

#include <unistd.h>

#include <filesystem>

namespace tw::bench {

std::string Corpus::jsonLines() const
{
    std::string path = folder + "/rows-" + std::to_string(rows) + ".jsonl";
    if (std::filesystem::exists(path))
        return path;
    std::filesystem::create_directories(folder);
    OutputFile file = must(OutputFile::open(path));
    CallGenerator generator(rows);
    for (std::int64_t row = 0; row < rows; ++row)
        must(file.write(CallGenerator::asRow(generator.next())));
    must(file.commit());
    return path;
}

std::string Corpus::transcripts() const
{
    std::string path = folder + "/transcripts-" + std::to_string(rows);
    if (std::filesystem::exists(path))
        return path;
    std::filesystem::create_directories(path + ".part");
    CallGenerator generator(rows);
    for (std::int64_t session = 0; session < rows / CallGenerator::callsPerSession; ++session) {
        std::string text;
        for (std::int64_t call = 0; call < CallGenerator::callsPerSession; ++call)
            text += generator.asTranscript(generator.next());
        must(writeFile(path + ".part/" + std::to_string(session) + ".jsonl", text));
    }
    std::filesystem::rename(path + ".part", path);
    return path;
}

StoreFolder Corpus::indexedStore() const
{
    StoreFolder store(folder + "/indexed-" + std::to_string(rows));
    const std::string doneMark = store.file("imported");
    if (!std::filesystem::exists(doneMark)) {
        const ProcessCost import =
            runProgram({TOOLWARDEN_PROGRAM, "--home", store.path(), "audit", "import", jsonLines()});
        const ProcessCost index = runProgram({TOOLWARDEN_PROGRAM, "--home", store.path(), "audit", "index"});
        report("building the store of " + grouped(rows),
               QString::asprintf("import %.0f s in %.0f MB, index %.0f s", import.seconds,
                                 import.peakMegabytes, index.seconds));
        must(createPrivateFile(doneMark));
    }
    runProgram({TOOLWARDEN_PROGRAM, "--home", store.path(), "audit", "index"});
    runProgram({TOOLWARDEN_PROGRAM, "--home", store.path(), "session", "list"});
    return store;
}

StoreFolder Corpus::copyOfStore() const
{
    StoreFolder copy(folder + "/copy");
    std::filesystem::remove_all(copy.path());
    std::filesystem::copy(indexedStore().path(), copy.path());
    ::sync();
    return copy;
}

} // namespace tw::bench
