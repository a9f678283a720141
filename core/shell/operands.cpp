#include "core/shell/programs.h"

namespace tw::shell {
namespace {

/// In a group of short options, what follows one of the `valued` letters is that one's value.
bool hasOption(const Words &call, char letter, std::string_view longName, std::string_view valued = {})
{
    return std::ranges::any_of(call, [&](const Word &word) {
        return word.text.starts_with("--")
                   ? word.text.starts_with(longName)
                   : word.text.starts_with('-') && word.text.find(letter) < word.text.find_first_of(valued);
    });
}

const Word *firstOperandOf(const Words &call)
{
    const auto found = std::find_if(call.begin() + 1, call.end(), [&](const Word &word) {
        return !word.text.starts_with('-')
               && !(programOf(call) == "git" && isOneOf((&word - 1)->text, {"-C", "-c"}));
    });
    return found == call.end() ? nullptr : &*found;
}

std::string_view gitCommandOf(const Words &call)
{
    const Word *first = programOf(call) == "git" ? firstOperandOf(call) : nullptr;
    return first ? std::string_view(first->text) : "";
}

/// The operand that is a pattern, a filter or a mode, and so names no file.
const Word *textOperandOf(const Words &call)
{
    const std::string_view program = programOf(call);
    const bool startsWithText =
        isOneOf(program, {"chmod", "chown", "chgrp"})
            ? !hasOption(call, 'w', "--ref") && !hasOption(call, 'x', "--ref")
                  && !hasOption(call, 'r', "--ref")
            : (isOneOf(program, {"grep", "egrep", "rg", "jq"}) || (program == "yq" && call.size() > 2))
                  && !hasOption(call, 'e', "--reg") && !hasOption(call, 'f', "--f");
    const Word *first = startsWithText ? firstOperandOf(call) : nullptr;
    return first && first->findPlain("*?[") == std::string::npos ? first : nullptr;
}

bool takesText(std::string_view gitCommand, std::string_view option)
{
    return isOneOf(option, {"--exclude", "--exclude-dir"})
           || (isOneOf(gitCommand, {"commit", "tag", "stash", "merge"})
               && isOneOf(option, {"-m", "-am", "--message"}));
}

bool changesAllOperands(const Words &call)
{
    const std::string_view program = programOf(call);
    if (isOneOf(program, {"sed", "perl"}))
        return hasOption(call, 'i', "--in-place", "MmIef");
    if (program == "find")
        return std::ranges::count(call, "-delete", &Word::text) > 0;
    if (program == "git")
        return isOneOf(gitCommandOf(call), {"rm", "mv"});
    return isOneOf(program, {"rm", "rmdir", "unlink", "shred", "mv", "tee", "touch", "truncate", "mkdir",
                             "chmod", "chown", "chgrp", "patch"});
}

/// Copiers change only their destination: the value of -t, or else the last operand.
const Word *destinationOf(const Words &call)
{
    if (!isOneOf(programOf(call), {"cp", "mv", "ln", "install", "rsync", "scp"}))
        return nullptr;
    const Word *last = nullptr;
    for (const Word &word : std::span(call).subspan(1)) {
        const std::string &before = (&word - 1)->text;
        const bool followsT = before.starts_with('-') && !before.starts_with("--") && before.ends_with('t');
        if (programOf(call) != "rsync"
            && (word.text.starts_with("--target-directory=") || followsT || before == "--target-directory"))
            return &word;
        const bool isValue =
            programOf(call) != "rsync" && isOneOf(before, {"-S", "--suffix", "-m", "-o", "-g"});
        last = word.text.starts_with('-') || isValue ? last : &word;
    }
    return last;
}

bool isOutputOption(std::string_view program, std::string_view option)
{
    return (program == "dd" && option == "of")
           || (isOneOf(program, {"curl", "sort", "time", "strace"}) && isOneOf(option, {"-o", "--output"}))
           || (program == "wget" && isOneOf(option, {"-O", "--output-document"}));
}

} // namespace

std::vector<Operand> operandsOf(const Words &call)
{
    std::vector<Operand> operands;
    const std::string_view program = programOf(call);
    if (program.size() < call.front().text.size())
        operands.push_back({call.front()});
    const std::string_view gitCommand = gitCommandOf(call);
    if (isOneOf(program, {"echo", "printf"}) || gitCommand == "check-ignore")
        return operands;

    const bool changesAll = changesAllOperands(call);
    const Word *destination = destinationOf(call);
    const Word *text = textOperandOf(call);
    bool optionsEnded = false;
    for (const Word &word : std::span(call).subspan(1)) {
        const bool isOptionsText =
            (takesText(gitCommand, (&word - 1)->text) && word.findPlain("*?[") == std::string::npos)
            || (word.text.starts_with("--")
                && takesText(gitCommand, word.text.substr(0, word.text.find('='))));
        if (&word == text || (isOptionsText && !optionsEnded))
            continue;
        const bool isWritten =
            changesAll || &word == destination || isOutputOption(program, (&word - 1)->text);
        if (optionsEnded || !word.text.starts_with('-'))
            operands.push_back({word, isWritten});
        optionsEnded |= word.text == "--";
        // --file=x, if=x, and curl's @x.
        if (const std::size_t at = word.text.find_first_of("=@");
            at != std::string::npos && (at == 0 || word.text[at] == '='))
            operands.push_back({word.from(at + (word.text.compare(at, 2, "=@") == 0 ? 2 : 1)),
                                isWritten || isOutputOption(program, word.text.substr(0, at))});
        // What is copied into a folder lands there under its own name.
        if (destination && &word != destination && !word.text.starts_with('-')) {
            Word landed =
                destination->from(destination->text.starts_with("--") ? destination->text.find('=') + 1 : 0);
            const Word name = word.from(word.text.rfind('/') + 1);
            operands.push_back(
                {{landed.text + '/' + name.text, landed.origins + char(Word::Plain) + name.origins}, true});
        }
    }
    return operands;
}

} // namespace tw::shell
