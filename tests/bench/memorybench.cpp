#include "core/platform/outputfile.h"
#include "core/store/search/auditsearch.h"
#include "tests/bench/bench.h"

#include <filesystem>

namespace tw::bench {
namespace {

std::string repeated(const std::string &piece, std::size_t megabytes)
{
    std::string text;
    while (text.size() + piece.size() <= megabytes * 1'000'000)
        text += piece;
    return text;
}

/// Runs the program on a file, with its memory capped a little above the mark.
void measure(const std::string &label, const std::string &cache, const std::string &fileName,
             std::string text, const std::string &arguments, std::int64_t expectedRows)
{
    const StoreFolder folder = freshStore(cache + "/memory", policiesOfRecommendedPacks());
    const std::string file = folder.file(fileName);
    const double megabytes = double(text.size()) / (1 << 20);
    must(writeFile(file, std::exchange(text, {})));
    // A file that is refused by name gives exit status 2, and a crash more.
    const ProcessCost cost = runProgram(
        {"bash", "-c",
         "ulimit -d " + std::to_string(std::int64_t((25 * megabytes + 32) * 1024)) + R"(; "$0" --home "$1" )"
             + arguments
             + R"( 2>"$1/errors"; (($? <= 2)) && ! grep -q 'enough memory\|alloc' "$1/errors" || exit 2)",
         TOOLWARDEN_PROGRAM, folder.path(), file},
        file);
    Store store = must(Store::open(folder));
    report(label,
           QString::asprintf("%4.0f MB, %4.1f times its %.0f MB (mark 25)   %.1f s", cost.peakMegabytes,
                             cost.peakMegabytes / megabytes, megabytes, cost.seconds),
           cost.peakMegabytes <= 25 * megabytes && must(AuditSearch(store).count({})) == expectedRows);
}

} // namespace

void benchMemory(const std::string &cache)
{
    heading("Peak memory on dense input, under a cap, with all starter packs");
    const auto hook = [&](const std::string &label, const std::string &input) {
        measure("hook: " + label, cache, "event.json",
                R"({"hook_event_name": "PreToolUse", "tool_name": "Bash", "cwd": "/srv", "tool_input": )"
                    + input + '}',
                "hook claude", 1);
    };
    for (const std::size_t megabytes : {8, 32}) {
        for (const auto &[label, item] :
             {std::pair<std::string, std::string>("small numbers", "1,"),
              {"short strings", R"("a",)"},
              {"small objects", R"({"a":1},)"},
              {"nested lists", std::string(200, '[') + std::string(200, ']') + ','}})
            hook(label, R"({"data": [)" + repeated(item, megabytes) + "1]}");
        hook("paths", R"({"paths": [)" + repeated(R"("a",)", megabytes) + "1]}");
        hook("an argv", R"({"command": [)" + repeated("1,", megabytes) + "1]}");
        hook("short commands", R"({"command": ")" + repeated("a;", megabytes) + "\"}");
        hook("one long word", R"({"command": "sudo cat )" + repeated("a", megabytes) + "\"}");
    }
    hook("past the limit", R"({"data": [)" + repeated("1,", 100) + "1]}");
    measure("import: an unrelated .json", cache, "data.json", "[\n" + repeated("1,", 60) + "1]",
            R"(audit import "$2")", 0);
    measure("policy import: dense YAML", cache, "policies.yaml", "policies: [" + repeated("1,", 60) + "1]",
            R"(policy import "$2")", 0);
    std::filesystem::remove_all(cache + "/memory");
}

} // namespace tw::bench
