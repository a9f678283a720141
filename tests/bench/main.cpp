#include "tests/bench/bench.h"

#include <cstdio>

int main(int argc, char **argv)
{
    using namespace tw;
    using namespace tw::bench;

    Strings words(argv + 1, argv + argc);
    // The window benchmark starts this program again for each of its two processes.
    if (words.size() == 2 && words[0] == "--feed") {
        feedCalls(StoreFolder(words[1]));
        return 0;
    }
    if (words.size() == 3 && words[0] == "--window") {
        measureWindow(StoreFolder(words[1]), fromMilliseconds(std::stoll(words[2])));
        return allMarksMet() ? 0 : 1;
    }

    if (words == Strings{"--mcp-server"}) {
        answerMcpCalls();
        return 0;
    }

    const bool tenMillion = std::erase(words, "--ten-million") > 0;
    const std::string cache = TOOLWARDEN_BENCH_CACHE;
    for (const std::string &part :
         words.empty() ? Strings{"engine", "import", "search", "replay", "window", "service", "agents"}
                       : words) {
        if (part == "engine") {
            benchEngine();
            benchPacks();
        } else if (part == "import") {
            benchImport(cache);
        } else if (part == "search") {
            benchSearch(cache, tenMillion);
        } else if (part == "replay") {
            benchInsight({cache, 1'000'000});
        } else if (part == "window") {
            benchWindow({cache, tenMillion ? 10'000'000 : 1'000'000});
        } else if (part == "service") {
            benchService(cache);
        } else if (part == "agents") {
            benchAgents(cache);
        } else {
            std::fputs("usage: ./dev bench [engine] [import] [search] [replay] [window] [service] [agents] "
                       "[--ten-million]\n",
                       stderr);
            return 2;
        }
    }
    return allMarksMet() ? 0 : 1;
}
