#include "core/shell/script.h"

#include <numeric>

namespace tw::shell {

std::size_t Word::findPlain(std::string_view characters, std::size_t start) const
{
    std::size_t at = text.find_first_of(characters, start);
    while (at != std::string::npos && origins[at] != Plain)
        at = text.find_first_of(characters, at + 1);
    return at;
}

bool Word::isAssignment() const
{
    std::size_t end = 0;
    while (end < text.size() && origins[end] == Plain
           && (std::isalnum(std::uint8_t(text[end])) != 0 || text[end] == '_'))
        ++end;
    if (end == 0 || end == text.size() || std::isdigit(std::uint8_t(text.front())) != 0
        || origins[end] != Plain)
        return false;
    if (text[end] == '[')
        end = std::min(findPlain("]", end), text.size() - 1) + 1;
    return findPlain("=", end) == end + (text.compare(end, 1, "+") == 0 ? 1 : 0);
}

std::string joinedWords(std::span<const Word> words)
{
    std::string line;
    line.reserve(std::transform_reduce(words.begin(), words.end(), words.size(), std::plus(),
                                       [](const Word &word) { return word.text.size(); }));
    for (const Word &word : words)
        line.append(&word == words.data() ? "" : " ").append(word.text);
    return line;
}

} // namespace tw::shell
