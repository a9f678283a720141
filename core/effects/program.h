#pragma once

#include "core/effects/effect.h"

namespace tw::effects {

/// What a rule can say besides an effect: how data and commands flow. docs/programs.md explains each.
enum class Flow {
    Print,
    Pass,
    Keys,
    Search,
    Recurse,
    Match,
    List,
    Echo,
    Say,
    Environment,
    Setup,
    Save,
    Append,
    Copy,
    Move,
    Mirror,
    Run,
    As,
    Remote,
    Inside,
    Isolated,
    Shell,
    PowerShell,
    Script,
    Sql,
    More,
};

/// Which of a command's words a step is about: any of `$1`, `$2..`, `$last`, `--output`, `of=` and so on.
using Selector = Strings;

struct Step {
    std::variant<EffectKind, Flow> verb;
    Selector first;
    Selector second;
};

struct ProgramRule {
    std::vector<Strings> command; ///< For each of the leading operands, the patterns of which one must fit.
    std::vector<Strings> with; ///< Of each group, one must be there.
    Strings without;
    Strings valued;
    std::vector<Step> steps;
    std::string says;
    std::string advice;
    std::string example;
};

/// What is known of one program.
struct Program {
    Strings valued; ///< The options that take a value.
    Strings leading; ///< Those that take one only before the first operand.
    Strings folder; ///< Those of `leading` that name the folder to work in.
    Strings harmless; ///< With one of these it does nothing.
    bool hasOneDash = false; ///< `-force` is one option, and not five.
    bool ignoresCase = false;
    std::vector<ProgramRule> rules; ///< The first that fits counts.
};

/// An error's field is the path to what is wrong, with slashes between its keys.
Result<Program> programFromJson(const json::Value &entry);

/// The pieces between the separators, without empty ones.
Strings splitAt(std::string_view text, std::string_view separators);

} // namespace tw::effects

template<>
struct tw::EnumNames<tw::effects::Flow> {
    static constexpr std::array<std::string_view, 26> names{
        "print",       "pass",   "keys",     "search", "recurse",    "match",  "list",   "echo", "say",
        "environment", "setup",  "save",     "append", "copy",       "move",   "mirror", "run",  "as",
        "remote",      "inside", "isolated", "shell",  "powershell", "script", "sql",    "more"};
};
