#include "tests/bench/bench.h"

#include <fcntl.h>
#include <spawn.h>
#include <sys/resource.h>
#include <sys/wait.h>

#include <cstdio>

namespace tw::bench {
namespace {

int missedMarks = 0;

} // namespace

double medianMs(int runs, const std::function<void()> &work)
{
    std::vector<double> times;
    for (int run = 0; run < runs; ++run) {
        const auto start = Clock::now();
        work();
        times.push_back(millisecondsSince(start));
    }
    return medianOf(std::move(times));
}

double medianOf(std::vector<double> values)
{
    std::ranges::sort(values);
    return values[values.size() / 2];
}

void heading(const std::string &text)
{
    std::printf("\n%s\n", text.c_str());
    std::fflush(stdout);
}

void report(const std::string &what, const QString &figures, std::optional<bool> met)
{
    missedMarks += met == false ? 1 : 0;
    std::printf("  %-4s %-44s %s\n", !met ? "" : *met ? "ok" : "MISS", what.c_str(), qPrintable(figures));
    std::fflush(stdout);
}

bool allMarksMet()
{
    return missedMarks == 0;
}

void abortWith(const Error &error)
{
    std::fprintf(stderr, "bench: %s\n", error.message.c_str());
    std::_Exit(2);
}

ProcessCost runProgram(const Strings &command, const std::string &inputFile)
{
    std::vector<char *> argv;
    for (const std::string &word : command)
        argv.push_back(const_cast<char *>(word.c_str()));
    argv.push_back(nullptr);

    // The child's peak would start from this process's, unless that is reset first.
    const FileDescriptor resetPeak(::open("/proc/self/clear_refs", O_WRONLY | O_CLOEXEC));
    std::ignore = ::write(resetPeak.get(), "5", 1);

    posix_spawn_file_actions_t actions;
    posix_spawn_file_actions_init(&actions);
    posix_spawn_file_actions_addopen(&actions, STDOUT_FILENO, "/dev/null", O_WRONLY, 0);
    posix_spawn_file_actions_addopen(&actions, STDIN_FILENO, inputFile.c_str(), O_RDONLY, 0);
    const auto start = Clock::now();
    pid_t child = 0;
    int status = 0;
    rusage usage{};
    const bool ran = ::posix_spawnp(&child, argv.front(), &actions, nullptr, argv.data(), environ) == 0
                     && ::wait4(child, &status, 0, &usage) == child;
    posix_spawn_file_actions_destroy(&actions);
    if (!ran || !WIFEXITED(status) || WEXITSTATUS(status) >= 2)
        abortWith(invalid(joined(command, " ") + " failed").value());
    return {millisecondsSince(start) / 1000, double(usage.ru_maxrss) / 1024};
}

} // namespace tw::bench
