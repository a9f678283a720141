#include "app/cli/command.h"

#include <fcntl.h>
#include <unistd.h>

namespace tw::cli {
namespace {

/// If a standard stream is closed, the next file to be opened would take its place and its output.
void occupyStandardStreams()
{
    for (const int stream : {STDIN_FILENO, STDOUT_FILENO, STDERR_FILENO}) {
        if (::fcntl(stream, F_GETFD) < 0)
            ::open("/dev/null", O_RDWR);
    }
}

} // namespace

int runProgram(int argc, char **argv, const std::function<void(Command)> &declare,
               const Command::Handler &withoutCommand)
{
    occupyStandardStreams();
    try {
        return runCommandLine(Strings(argv + 1, argv + argc), declare, withoutCommand);
    } catch (const std::exception &error) {
        // Such as running out of memory or threads.
        std::fprintf(stderr, "toolwarden: %s\n", error.what());
        return exitError;
    }
}

} // namespace tw::cli
