#pragma once

#include "app/cli/synopsis.h"
#include "core/audit/actor.h"
#include "core/backend/backend.h"
#include "core/base/result.h"
#include "core/store/storefolder.h"

namespace CLI {
class App;
}

namespace tw::cli {

constexpr int exitDone = 0;
constexpr int exitNo = 1;
constexpr int exitError = 2;

/// What a command is run with.
struct Invocation {
    StoreFolder folder;
    bool isFolderChosen = false; ///< By `--home` or `$TOOLWARDEN_HOME`.
    Strings arguments; ///< The words that are not options, exactly as given.

    std::optional<std::string> hub; ///< From `--hub`.
    team::Post post; ///< Empty in `toolwarden` itself.
    Strings commandLine; ///< All of it, without the program.

    /// `toolwarden` has no network libraries, so that a hook starts fast. There this does not return: the
    /// process becomes `toolwarden-serve`, with the same command line. So it comes before any input or
    /// output.
    Result<team::Post> network() const;
    Result<std::unique_ptr<Backend>> openBackend() const;
    /// The one part of a backend that works without a store.
    std::unique_ptr<SetupBackend> setup() const { return openLocalSetup(folder, actor()); }
    /// The arguments as numbers of rows, each once. `noun` is for the error.
    Result<std::vector<EntryId>> ids(const std::string &noun) const;
    Result<Rules> loadRules() const;
    /// Applies what `plan` makes of the current rules, as the user who runs this.
    Result<ChangeSet> editRules(const std::function<Result<ChangeSet>(const Rules &)> &plan) const;
    static Actor actor() { return Actor::currentUser("cli"); }
};

/// The words that a command takes after its options.
struct Arguments {
    static constexpr std::size_t any = std::numeric_limits<std::size_t>::max();

    std::string usage;
    std::size_t atLeast = 0;
    std::size_t atMost = 0;
    bool endOptions = false; ///< The first of them ends the options, as with a command to run.
};

class CommandLine;

/// Declares one command. Only this class includes CLI11, whose header is slow to compile.
class Command {
public:
    using Handler = std::function<Result<int>(const Invocation &)>;

    Command add(const std::string &name, const std::string &summary, const std::string &example);

    /// Lets it, and the commands that are added below it from now on, take `--hub`.
    Command withHub();

    // The option's value lives as long as the command line, so a handler can capture it by reference.
    const bool &flag(const std::string &name, const std::string &help);
    const std::optional<std::string> &option(const std::string &name, const std::string &valueName,
                                             const std::string &help);
    const Strings &repeatable(const std::string &name, const std::string &valueName, const std::string &help);

    /// Adds a list to its help and to the manual page.
    void describe(const std::string &heading, const Synopsis::Terms &terms);

    void handle(Arguments arguments, Handler handler);
    void handle(Handler handler) { handle({}, std::move(handler)); }

    /// With all that has been declared below it.
    Synopsis synopsis() const;

private:
    friend class CommandLine;
    Command(CommandLine &line, CLI::App &app)
        : m_line(&line)
        , m_app(&app)
    {
    }

    CommandLine *m_line;
    CLI::App *m_app;
};

/// All of main(): declares the commands through `declare`, then parses and runs. Returns the exit status.
int runProgram(int argc, char **argv, const std::function<void(Command)> &declare,
               const Command::Handler &withoutCommand, const team::Post &post = {});

/// The comma-separated items of all occurrences of an option.
Strings listedIn(const Strings &occurrences);
Result<std::int64_t> parseCount(const std::optional<std::string> &text, std::string_view option,
                                std::int64_t fallback);

} // namespace tw::cli
