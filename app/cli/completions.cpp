#include "app/cli/synopsis.h"
#include "core/audit/entryformat.h"

#include <algorithm>

namespace tw::cli {
namespace {

/// The words of a value such as "allow|deny|ask"; none for a placeholder such as "AGE|DATE".
Strings choicesIn(std::string value)
{
    if (value.find('|') == std::string::npos || value.find_first_of(" /") != std::string::npos
        || lowered(value) != value)
        return {};
    std::ranges::replace(value, '|', ',');
    return splitList(value);
}

bool takesFiles(std::string_view value)
{
    return std::ranges::any_of(std::array{"FILE", "PATH", "DIR", "CMD", "SOURCE"},
                               [&](const char *word) { return value.find(word) != std::string_view::npos; });
}

std::string bashAnswer(const std::string &value)
{
    return "words=" + shellQuoted(joined(choicesIn(value), " ")) + (takesFiles(value) ? " files=yes" : "");
}

std::string bashCase(const Synopsis &command)
{
    Strings names;
    Strings lines{"    " + shellQuoted(command.path) + ')', "        case $previous in"};
    for (const Synopsis::Option &option : command.options) {
        names.insert(names.end(), option.names.begin(), option.names.end());
        if (!option.value.empty())
            lines.push_back("        " + joined(option.names, " | ") + ") " + bashAnswer(option.value)
                            + " ;;");
    }
    Strings commands;
    std::ranges::transform(command.commands, std::back_inserter(commands), &Synopsis::name);
    lines.push_back(
        "        *) options=" + shellQuoted(joined(names, " ")) + ' '
        + (commands.empty() ? bashAnswer(command.usage) : "words=" + shellQuoted(joined(commands, " ")))
        + " ;;");
    return joined(lines, "\n") + "\n        esac ;;\n";
}

std::string zshFunctionOf(const Synopsis &command)
{
    std::string name = '_' + command.path;
    std::ranges::replace(name, ' ', '_');
    return name;
}

std::string zshAction(const std::string &value)
{
    const Strings choices = choicesIn(value);
    return ':' + value + ':'
           + (!choices.empty()    ? '(' + joined(choices, " ") + ')'
              : takesFiles(value) ? "_files"
                                  : " ");
}

std::string zshOption(const std::string &name, const Synopsis::Option &option)
{
    std::string specification = '*' + name + '[';
    for (const char c : option.help)
        specification.append(c == '[' || c == ']' || c == '\\' ? "\\" : "").append(1, c);
    return shellQuoted(specification + ']' + (option.value.empty() ? "" : zshAction(option.value)));
}

std::string zshDefinition(const Synopsis &command)
{
    Strings words{"    _arguments -S"};
    for (const Synopsis::Option &option : command.options) {
        for (const std::string &name : option.names)
            words.push_back(zshOption(name, option));
    }
    const std::string opening = zshFunctionOf(command) + "() {\n";
    if (command.commands.empty()) {
        if (!command.usage.empty())
            words.push_back(shellQuoted('*' + zshAction(command.usage)));
        return opening + joined(words, " \\\n        ") + "\n}\n\n";
    }

    Strings commands;
    for (const Synopsis &each : command.commands)
        commands.push_back(shellQuoted(each.name + ':' + each.summary));
    words.emplace_back("':command:->command' '*:: :->rest' && return");
    const std::string inner = zshFunctionOf(command) + "_$words[1]";
    return opening
           + "    local context state state_descr line\n    local -A opt_args\n    local -a choices=(\n      "
             "  "
           + joined(commands, "\n        ") + "\n    )\n" + joined(words, " \\\n        ")
           + "\n    case $state in\n    command) _describe command choices ;;\n    rest) (( $+functions["
           + inner + "] )) && " + inner + " ;;\n    esac\n}\n\n";
}

} // namespace

std::string bashCompletion(const Synopsis &program)
{
    Strings paths;
    std::string cases;
    for (const Synopsis *command : program.all()) {
        paths.push_back(shellQuoted(command->path));
        cases += bashCase(*command);
    }
    return R"(_toolwarden() {
    local current=${COMP_WORDS[COMP_CWORD]} previous=${COMP_WORDS[COMP_CWORD - 1]}
    local command=toolwarden word words='' options='' files=''
    for word in "${COMP_WORDS[@]:1:COMP_CWORD-1}"; do
        case "$command $word" in
        )" + joined(paths, " | \\\n        ")
           + R"() command+=" $word" ;;
        esac
    done
    case $command in
)" + cases + R"(    esac
    [[ $current == -* ]] && words=$options
    mapfile -t COMPREPLY < <(compgen -W "$words" -- "$current")
    [[ -z $files ]] || compopt -o default 2>/dev/null
    return 0
}

complete -F _toolwarden toolwarden
)";
}

std::string zshCompletion(const Synopsis &program)
{
    std::string script = "#compdef toolwarden\n\n";
    for (const Synopsis *command : program.all())
        script += zshDefinition(*command);
    return script + "_toolwarden \"$@\"\n";
}

} // namespace tw::cli
