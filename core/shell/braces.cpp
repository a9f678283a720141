#include "core/shell/programs.h"

namespace tw::shell {
namespace {

/// A pair of unquoted braces, and what may stand in its place.
struct Braces {
    std::size_t open = 0;
    std::size_t close = 0;
    Words choices;
};

/// For `a..e` or `1..9`; empty for other text. A step is left aside, which only adds choices.
Words rangeOf(std::string_view text)
{
    const std::size_t dots = text.find("..");
    if (dots == std::string_view::npos)
        return {};
    const std::string_view first = text.substr(0, dots);
    const std::string_view last = text.substr(dots + 2, text.find("..", dots + 2) - dots - 2);
    const auto isLetter = [](std::string_view end) {
        return end.size() == 1 && std::isalpha(std::uint8_t(end[0])) != 0;
    };
    Words choices;
    if (isLetter(first) && isLetter(last)) {
        for (char letter = std::min(first[0], last[0]); letter <= std::max(first[0], last[0]); ++letter)
            choices.push_back(Word::literal({&letter, 1}));
        return choices;
    }
    const auto from = parseInteger(first);
    const auto to = parseInteger(last);
    if (!from || !to)
        return {};
    const std::int64_t low = std::min(*from, *to);
    const std::uint64_t span = std::uint64_t(std::max(*from, *to)) - std::uint64_t(low);
    if (span >= 64)
        return {Word::literal(first), Word::literal(last)};
    for (std::uint64_t step = 0; step <= span; ++step)
        choices.push_back(Word::literal(std::to_string(low + std::int64_t(step))));
    return choices;
}

std::optional<Braces> firstBraces(const Word &word)
{
    constexpr std::size_t longestRange = 64;
    std::vector<std::vector<std::size_t>> open;
    for (std::size_t at = word.findPlain("{"); at != std::string::npos; at = word.findPlain("{,}", at + 1)) {
        if (word.text[at] == '{')
            open.emplace_back();
        if (open.empty())
            continue;
        open.back().push_back(at);
        if (word.text[at] != '}')
            continue;
        const std::vector<std::size_t> marks = std::move(open.back());
        open.pop_back();
        Braces found{marks.front(), at};
        if (marks.size() == 2 && at - found.open < longestRange)
            found.choices = rangeOf(std::string_view(word.text).substr(found.open + 1, at - found.open - 1));
        for (std::size_t i = 0; marks.size() > 2 && i + 1 < marks.size(); ++i)
            found.choices.push_back(word.from(marks[i] + 1, marks[i + 1] - marks[i] - 1));
        if (!found.choices.empty())
            return found;
    }
    return std::nullopt;
}

} // namespace

Words expandBraces(const Word &word, Allowance &allowance)
{
    if (word.findPlain("{") == std::string::npos)
        return {word};
    Words done;
    for (Words ahead{word}; !ahead.empty();) {
        const Word next = std::move(ahead.back());
        ahead.pop_back();
        std::optional<Braces> braces = firstBraces(next);
        if (!braces) {
            if (!next.text.empty())
                done.push_back(next);
            continue;
        }
        allowance.words -= std::ssize(braces->choices);
        allowance.bytes -= std::ssize(braces->choices) * std::ssize(next.text);
        if (allowance.isSpent())
            return {word};
        const Word start = next.from(0, braces->open);
        const Word end = next.from(braces->close + 1);
        std::ranges::reverse(braces->choices);
        for (const Word &choice : braces->choices)
            ahead.push_back(
                {start.text + choice.text + end.text, start.origins + choice.origins + end.origins});
    }
    return done;
}

} // namespace tw::shell
