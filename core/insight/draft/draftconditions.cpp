#include "core/insight/draft/draftconditions.h"

#include "core/audit/secrets/secrets.h"
#include "core/policy/conditions/derivedargument.h"
#include "core/rules/wording.h"

#include <re2/re2.h>

namespace tw {
namespace {

constexpr std::size_t longestKeptText = 300;
constexpr std::size_t mostArgumentsKept = 8;

bool hasSecret(std::string_view text)
{
    return text.find(redactedMark) != std::string_view::npos;
}

/// The editor has a line for each value.
bool canStandAsItIs(std::string_view text)
{
    return !hasSecret(text) && text.find_first_of("\r\n") == std::string_view::npos;
}

bool isPlainCommand(std::string_view command)
{
    return keptOfCommand(command) == command && canStandAsItIs(command);
}

bool isPlainGlob(std::string_view text)
{
    return canStandAsItIs(text) && text.find('*') == std::string_view::npos;
}

class ConditionDrafter {
public:
    /// An allow must not let a secret's place take further words, and a denial must not miss any.
    explicit ConditionDrafter(Action action)
        : m_anySecret(action == Action::Allow ? "\\S*" : ".*")
    {
    }

    void addCommands(const Strings &commands)
    {
        if (std::ranges::all_of(commands, isPlainCommand))
            return add(commandArgument.name, Operator::In, commands);

        const bool asGlob = std::ranges::all_of(commands, [](const std::string &command) {
            return !keptOfCommand(command).empty() && isPlainGlob(keptOfCommand(command));
        });
        Strings patterns;
        for (const std::string &command : commands) {
            const std::string_view kept = keptOfCommand(command);
            std::string &pattern = patterns.emplace_back(asGlob ? std::string(kept) : expressionFor(kept));
            if (kept == command)
                continue;
            pattern += asGlob ? " *" : " .*";
            m_draft.caveats.push_back("it covers every command that starts with " + quote(kept)
                                      + ", since a here-document or a long text is not kept");
        }
        add(commandArgument.name, asGlob ? Operator::Glob : Operator::Matches, patterns);
    }

    void addPaths(Strings paths)
    {
        const bool asGlob = std::ranges::all_of(paths, isPlainGlob);
        for (std::string &path : paths) {
            const char *anyFolder = path.starts_with('/') ? "" : asGlob ? "**/" : "(.*/)?";
            path = anyFolder + (asGlob ? path : expressionFor(path));
        }
        add(pathArgument.name, asGlob ? Operator::Glob : Operator::Matches, paths);
    }

    void addArguments(const json::Value &input)
    {
        Strings free;
        addMembers(input, "", free);
        if (!free.empty())
            m_draft.caveats.push_back("it holds for any value of " + shortened(inWords(free, "and"), 200));
    }

    DraftConditions take() { return std::move(m_draft); }

private:
    void add(std::string_view argument, Operator operation, json::Value value)
    {
        m_draft.when.push_back({std::string(argument), operation, std::move(value)});
    }

    void addMembers(const json::Value &object, const std::string &prefix, Strings &free)
    {
        for (const auto &[key, value] : object.members()) {
            const std::string name = prefix + key;
            const std::string_view text = value.text();
            // Agents word these anew for each call.
            if (isOneOf(name, {"description", "timeout"}) || value.isNull())
                continue;
            if (value.isObject())
                addMembers(value, name + '.', free);
            else if (value.isArray() || text.size() > longestKeptText || text == redactedMark
                     || trimmed(name).empty() || name.starts_with('@')
                     || m_draft.when.size() == mostArgumentsKept)
                free.push_back(quote(name));
            else if (canStandAsItIs(text))
                add(name, Operator::Equal, value);
            else
                add(name, Operator::Matches, expressionFor(text));
        }
    }

    /// Matches the text as it stands, but for its secrets.
    std::string expressionFor(std::string_view text)
    {
        if (hasSecret(text))
            addOnce(m_draft.caveats, "any other value can stand in place of its secret");
        return QByteArray::fromStdString(RE2::QuoteMeta({text.data(), text.size()}))
            .replace(RE2::QuoteMeta(std::string(redactedMark)).c_str(), m_anySecret)
            .replace('\n', 'n') // Each has its backslash by now.
            .replace('\r', 'r')
            .toStdString();
    }

    const char *m_anySecret;
    DraftConditions m_draft;
};

} // namespace

std::string_view keptOfCommand(std::string_view command)
{
    const std::size_t unfit = std::min(command.find("<<"), longestKeptText);
    if (unfit >= command.size())
        return command;
    const std::size_t space = command.rfind(' ', std::min(unfit, command.find("$(")));
    return command.substr(0, space == std::string_view::npos ? 0 : space);
}

DraftConditions DraftConditions::of(const std::vector<const Part *> &parts, const json::Value &input,
                                    Action action)
{
    Strings commands;
    Strings paths;
    for (const Part *part : parts) {
        // No condition on @command can settle what cannot be judged, but one on the whole line can.
        if (const std::string_view line = input["command"].text();
            !part->doubt.empty() && !line.empty() && isPlainCommand(line))
            return {{{"command", Operator::Equal, line}}};
        if (part->commands)
            addOnce(commands, part->commands->front());
        for (const std::string &path : part->paths)
            addOnce(paths, path);
    }

    ConditionDrafter drafter(action);
    if (parts.front()->role != Part::Role::Operand && !parts.front()->paths.empty())
        drafter.addPaths(std::move(paths));
    else if (!commands.empty())
        drafter.addCommands(commands);
    else if (const std::string host = hostOf(input["url"].text());
             !host.empty() && parts.front()->effects.size() == 1)
        return {{{std::string(hostArgument.name), Operator::Equal, host}},
                {"it covers every address on " + host}};
    else
        drafter.addArguments(input);
    return drafter.take();
}

} // namespace tw
