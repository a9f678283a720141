#include "core/shell/programs.h"

namespace tw::shell {
namespace {

bool hasOption(const Words &call, char letter, std::string_view longName)
{
    return std::ranges::any_of(call, [&](const Word &word) {
        return word.text.starts_with("--")
                   ? word.text.starts_with(longName)
                   : word.text.starts_with('-') && word.text.find(letter) != std::string::npos;
    });
}

bool changesAllOperands(const Words &call)
{
    const std::string_view program = programOf(call);
    if (isOneOf(program, {"sed", "perl"}))
        return hasOption(call, 'i', "--in-place");
    if (program == "find")
        return std::ranges::count(call, "-delete", &Word::text) > 0;
    if (program == "git")
        return call.size() > 1 && isOneOf(call[1].text, {"rm", "mv"});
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
        if (programOf(call) != "rsync"
            && (word.text.starts_with("--target-directory=")
                || isOneOf((&word - 1)->text, {"-t", "--target-directory"})))
            return &word;
        last = word.text.starts_with('-') ? last : &word;
    }
    return last;
}

bool isOutputOption(std::string_view program, std::string_view option)
{
    return (program == "dd" && option == "of")
           || (isOneOf(program, {"curl", "sort"}) && isOneOf(option, {"-o", "--output"}))
           || (program == "wget" && isOneOf(option, {"-O", "--output-document"}));
}

/// The first pair of unquoted braces that holds an unquoted comma, as the positions of all three kinds.
std::vector<std::size_t> firstAlternatives(const Word &word)
{
    std::vector<std::vector<std::size_t>> open;
    for (std::size_t at = word.findPlain("{"); at != std::string::npos; at = word.findPlain("{,}", at + 1)) {
        if (word.text[at] == '{')
            open.emplace_back();
        if (open.empty())
            continue;
        open.back().push_back(at);
        if (word.text[at] == '}' && open.back().size() > 2)
            return open.back();
        if (word.text[at] == '}')
            open.pop_back();
    }
    return {};
}

bool addExpansions(const Word &word, Words &words, int depth)
{
    const std::vector<std::size_t> marks = firstAlternatives(word);
    if (marks.empty())
        words.push_back(word);
    for (std::size_t i = 0; i + 1 < marks.size(); ++i) {
        Word chosen = word.from(0, marks.front());
        for (const Word &piece :
             {word.from(marks[i] + 1, marks[i + 1] - marks[i] - 1), word.from(marks.back() + 1)}) {
            chosen.text += piece.text;
            chosen.origins += piece.origins;
        }
        if (depth > 16 || !addExpansions(chosen, words, depth + 1))
            return false;
    }
    return words.size() <= 64;
}

} // namespace

Words expandBraces(const Word &word)
{
    Words words;
    return word.text.size() <= 1024 && addExpansions(word, words, 0) ? words : Words{word};
}

std::vector<Operand> operandsOf(const Words &call)
{
    std::vector<Operand> operands;
    const std::string_view program = programOf(call);
    if (program.size() < call.front().text.size())
        operands.push_back({call.front()});
    if (isOneOf(program, {"echo", "printf"}))
        return operands;

    const bool changesAll = changesAllOperands(call);
    const Word *destination = destinationOf(call);
    bool optionsEnded = false;
    for (const Word &word : std::span(call).subspan(1)) {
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
