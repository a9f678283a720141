#include "tests/bench/bench.h"

#include <cstdio>

int main(int argc, char **argv)
{
    using namespace tw;
    using namespace tw::bench;

    Strings words(argv + 1, argv + argc);
    // The benchmarks of the window start this program again for each of their processes.
    if (words.size() == 2 && words[0] == "--feed") {
        feedCalls(StoreFolder(words[1]));
        return 0;
    }
    if (words.size() == 3 && words[0] == "--window") {
        measureWindow(StoreFolder(words[1]), fromMilliseconds(std::stoll(words[2])));
        return allMarksMet() ? 0 : 1;
    }

    if (words.size() == 2 && words[0] == "--sessions") {
        measureSessionsPage(StoreFolder(words[1]));
        return allMarksMet() ? 0 : 1;
    }
    if (words == Strings{"--mcp-server"}) {
        answerMcpCalls();
        return 0;
    }

    const std::string cache = TOOLWARDEN_BENCH_CACHE;
    if (words.size() == 2 && words[0] == "--crash") {
        runCrashTest(cache, std::stoll(words[1]));
        return allMarksMet() ? 0 : 1;
    }

    const Corpus million{cache, 1'000'000};
    const bool tenMillion = std::erase(words, "--ten-million") > 0;
    const std::vector<std::pair<std::string, std::function<void()>>> parts{
        {"engine", benchEngine},
        {"packs", [&] { benchPacks(cache); }},
        {"import", [&] { benchImport(cache); }},
        {"histories", [&] { benchHistories(cache); }},
        {"search", [&] { benchSearch(cache, tenMillion); }},
        {"replay", [&] { benchReplay(million); }},
        {"lint", [&] { benchLint(million); }},
        {"window",
         [&] {
             benchWindow({cache, tenMillion ? 10'000'000 : 1'000'000});
         }},
        {"edits", [&] { benchEdits(cache); }},
        {"sessions", [&] { benchSessions(cache); }},
        {"lookbacks", [&] { benchLookbacks(cache); }},
        {"service", [&] { benchService(cache); }},
        {"agents", [&] { benchAgents(cache); }},
        {"policies", [&] { benchHookStart(cache); }},
        {"team", [&] { benchTeam(million); }},
        {"contention", [&] { benchContention(cache); }},
        {"memory", [&] { benchMemory(cache); }}};
    Strings names;
    for (const auto &[name, run] : parts)
        names.push_back(name);
    for (const std::string &word : words.empty() ? names : words) {
        const auto name = std::ranges::find(names, word);
        if (name == names.end()) {
            std::fprintf(stderr, "usage: ./dev bench [%s] [--ten-million]\n", joined(names, "] [").c_str());
            return 2;
        }
        parts[name - names.begin()].second();
    }
    return allMarksMet() ? 0 : 1;
}
