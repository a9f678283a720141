#include "app/cli/command.h"

#include "app/cli/terminal.h"
#include "core/agents/setup/ownprogram.h"
#include "core/platform/child.h"
#include "core/platform/streams.h"
#include "core/platform/system.h"

#include <CLI/CLI.hpp>

#include <deque>

namespace tw::cli {

class CommandLine : public CLI::Formatter {
public:
    struct Leaf {
        Arguments arguments;
        Command::Handler handler;
    };

    Command rootCommand(CLI::App &app) { return {*this, app}; }

    std::string make_usage(const CLI::App *app,
                           std::string name) const override // NOLINT(readability-identifier-naming)
    {
        const auto leaf = leaves.find(app);
        const std::string words = leaf == leaves.end() ? "COMMAND" : leaf->second.arguments.usage;
        return "\nUsage: " + name + " [OPTIONS] " + words + '\n';
    }

    void addHomeOption(CLI::App &app)
    {
        app.add_option("--home", home,
                       "The store's folder (default: $TOOLWARDEN_HOME, else $XDG_DATA_HOME/toolwarden)")
            ->type_name("DIR");
    }

    void addHubOption(CLI::App &app)
    {
        app.add_option("--hub", hub, "Work on that team's hub, with $TOOLWARDEN_ADMIN_TOKEN")
            ->type_name("URL");
    }

    std::string home;
    std::string hub;
    std::string systemSettings;
    std::map<const CLI::App *, Leaf> leaves;
    std::map<const CLI::App *, Synopsis::Terms> terms;
    std::deque<bool> flags;
    std::deque<std::optional<std::string>> options;
    std::deque<Strings> lists;
};

Result<std::vector<EntryId>> Invocation::ids(const std::string &noun) const
{
    std::vector<EntryId> all;
    for (const std::string &word : arguments) {
        const auto id = parseInteger(word);
        if (!id)
            return invalid(quote(word) + " is not the id of a " + noun);
        if (std::ranges::count(all, EntryId(*id)) == 0)
            all.push_back(EntryId(*id));
    }
    return all;
}

Result<team::Post> Invocation::network() const
{
    if (post)
        return post;
    Strings words = commandLine;
    words.insert(words.begin(), programBeside("toolwarden-serve"));
    return fail(replaceProcessWith(words));
}

Result<std::unique_ptr<Backend>> Invocation::openBackend() const
{
    return hub ? openHubBackend(HubLogin::fromEnvironment(*hub), post, folder, actor())
               : openLocalBackend(folder, actor());
}

Result<Rules> Invocation::loadRules() const
{
    TW_ASSIGN(const auto backend, openBackend());
    return backend->rules().load();
}

Result<ChangeSet> Invocation::editRules(const std::function<Result<ChangeSet>(const Rules &)> &plan) const
{
    TW_ASSIGN(const auto backend, openBackend());
    return backend->rules().edit(plan);
}

Command Command::add(const std::string &name, const std::string &summary, const std::string &example)
{
    CLI::App *app = m_app->add_subcommand(name, summary);
    app->footer("Example:\n  " + example)->require_subcommand(0, 1)->group("Commands");
    m_line->addHomeOption(*app);
    if (m_app->get_parent() && m_app->get_option_no_throw("--hub"))
        m_line->addHubOption(*app);
    return {*m_line, *app};
}

Command Command::withHub()
{
    m_line->addHubOption(*m_app);
    return *this;
}

const bool &Command::flag(const std::string &name, const std::string &help)
{
    m_app->add_flag(name, m_line->flags.emplace_back(false), help);
    return m_line->flags.back();
}

const std::optional<std::string> &Command::option(const std::string &name, const std::string &valueName,
                                                  const std::string &help)
{
    std::optional<std::string> &value = m_line->options.emplace_back();
    m_app
        ->add_option_function<std::string>(
            name, [&value](const std::string &given) { value = given; }, help)
        ->type_name(valueName);
    return value;
}

const Strings &Command::repeatable(const std::string &name, const std::string &valueName,
                                   const std::string &help)
{
    m_app->add_option(name, m_line->lists.emplace_back(), help)
        ->type_name(valueName)
        ->allow_extra_args(false);
    return m_line->lists.back();
}

void Command::describe(const std::string &heading, const Synopsis::Terms &terms)
{
    std::string list = heading + ":\n";
    for (const auto &[term, meaning] : terms)
        list.append("  ").append(padded(term, 17)).append(meaning).append("\n");
    m_app->footer(list + '\n' + m_app->get_footer());
    m_line->terms[m_app] = terms;
}

void Command::handle(Arguments arguments, Handler handler)
{
    // CLI11's own positionals would split a word such as "[a,b]", so the words are taken as extras.
    m_app->allow_extras()->prefix_command(arguments.endOptions);
    m_line->leaves[m_app] = {std::move(arguments), std::move(handler)};
}

Synopsis Command::synopsis() const
{
    const auto leaf = m_line->leaves.find(m_app);
    const std::string footer = m_app->get_footer();
    Synopsis synopsis{m_app->get_name(),
                      m_app->get_name(),
                      m_app->get_description(),
                      leaf == m_line->leaves.end() ? "" : leaf->second.arguments.usage,
                      std::string(trimmed(footer.substr(footer.rfind('\n')))),
                      m_line->terms[m_app]};
    for (const CLI::App *above = m_app->get_parent(); above; above = above->get_parent())
        synopsis.path.insert(0, above->get_name() + ' ');
    for (const CLI::Option *option : m_app->get_options())
        synopsis.options.push_back({splitList(option->get_name(false, true)),
                                    option->get_expected_min() == 0 ? "" : option->get_type_name(),
                                    option->get_description()});
    for (CLI::App *below : m_app->get_subcommands({}))
        synopsis.commands.push_back(Command(*m_line, *below).synopsis());
    return synopsis;
}

namespace {

Result<Strings> argumentsFor(const Arguments &wanted, Strings words, const Strings &afterDashes)
{
    for (const std::string &word : words) {
        if (word.starts_with("--"))
            return invalid("unknown option " + quote(word));
        if (wanted.endOptions)
            break;
    }
    const bool dashesBelongToCommand = wanted.endOptions && !words.empty();
    if (!afterDashes.empty())
        words.insert(words.end(), afterDashes.begin() + (dashesBelongToCommand ? 0 : 1), afterDashes.end());
    if (words.size() < wanted.atLeast)
        return invalid("expected " + wanted.usage);
    if (words.size() > wanted.atMost)
        return invalid("unexpected argument " + quote(words[wanted.atMost]));
    return words;
}

const CLI::App &chosenCommand(const CLI::App &app, std::string &path)
{
    path += (path.empty() ? "" : " ") + app.get_name();
    return app.get_subcommands().empty() ? app : chosenCommand(*app.get_subcommands().front(), path);
}

int runCommandLine(Strings words, const std::function<void(Command)> &declare,
                   const Command::Handler &withoutCommand, const team::Post &post)
{
    const auto line = std::make_shared<CommandLine>();
    CLI::App app("Shows what AI agents did with their tools, and decides what they may do.\nWith no command "
                 "it opens the window.",
                 "toolwarden");
    app.formatter(line);
    app.footer("Exit status: 0 done, 1 the answer is no, 2 error.\n\nExample:\n  toolwarden exec --agent "
               "demo -- echo hello");
    app.require_subcommand(0, 1)->set_version_flag("--version", "toolwarden " TOOLWARDEN_VERSION);
    line->addHomeOption(app);
    line->addHubOption(app);
    app.add_option("--system-settings", line->systemSettings,
                   "Take the team and the store from there, whatever the environment says")
        ->type_name("DIR");
    declare(line->rootCommand(app));

    const auto dashes = std::ranges::find(words, "--");
    const Strings afterDashes(dashes, words.end());
    std::string path;
    const auto usageError = [&](const std::string &cause) {
        printError(cause + "; see `" + path + " --help`");
        return exitError;
    };
    try {
        app.parse(Strings(std::make_reverse_iterator(dashes), words.rend()));
    } catch (const CLI::Success &request) {
        return app.exit(request);
    } catch (const CLI::ParseError &error) {
        chosenCommand(app, path);
        return usageError(error.what());
    }

    const CLI::App &chosen = chosenCommand(app, path);
    const auto leaf = line->leaves.find(&chosen);
    if (leaf == line->leaves.end() && (&chosen != &app || !afterDashes.empty()))
        return usageError("expected a command");
    if (!line->hub.empty() && !chosen.get_option_no_throw("--hub"))
        return usageError("this command works only on a store itself, not through --hub");
    if (!line->systemSettings.empty()) {
        qputenv("TOOLWARDEN_ETC", line->systemSettings.c_str());
        qunsetenv("TOOLWARDEN_HOME");
    }
    Invocation invocation{.folder = StoreFolder::locate(line->home),
                          .isFolderChosen =
                              !line->home.empty() || !environmentVariable("TOOLWARDEN_HOME").empty(),
                          .hub = known(line->hub),
                          .post = post,
                          .commandLine = words};
    if (const Result<team::Post> network = invocation.hub && &chosen != &app ? invocation.network() : post;
        !network)
        return usageError(network.error().message);
    if (leaf != line->leaves.end()) {
        Result<Strings> arguments = argumentsFor(leaf->second.arguments, chosen.remaining(), afterDashes);
        if (!arguments)
            return usageError(arguments.error().message);
        invocation.arguments = std::move(*arguments);
    }

    Result<int> status = (leaf == line->leaves.end() ? withoutCommand : leaf->second.handler)(invocation);
    if (const Result<> flushed = flushOutput(); status && !flushed)
        status = fail(flushed.error());
    if (!status)
        printError(status.error().message);
    return status.value_or(exitError);
}

} // namespace

int runProgram(int argc, char **argv, const std::function<void(Command)> &declare,
               const Command::Handler &withoutCommand, const team::Post &post)
{
    occupyStandardStreams();
    try {
        return runCommandLine(Strings(argv + 1, argv + argc), declare, withoutCommand, post);
    } catch (const std::exception &error) {
        // Such as running out of memory or threads.
        std::fprintf(stderr, "toolwarden: %s\n", error.what());
        return exitError;
    }
}

Strings listedIn(const Strings &occurrences)
{
    return splitList(joined(occurrences, ","));
}

Result<std::int64_t> parseCount(const std::optional<std::string> &text, std::string_view option,
                                std::int64_t fallback)
{
    const auto count = text ? parseInteger(*text) : fallback;
    if (!count || *count < 0)
        return invalidField(option, quote(*text) + " is not a number of 0 or more");
    return *count;
}

} // namespace tw::cli
