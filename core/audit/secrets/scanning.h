#pragma once

#include "core/base/strings.h"

#include <algorithm>
#include <array>

// Small steps of reading text, shared by everything that looks for secrets.

namespace tw::secrets {

constexpr auto nowhere = std::string_view::npos;

struct Span {
    std::size_t start = 0;
    std::size_t end = 0;

    bool empty() const { return end <= start; }
    std::string_view in(std::string_view text) const { return text.substr(start, end - start); }
};

using Spans = std::vector<Span>;

/// A set of bytes, which is also the test for them.
class Characters {
public:
    constexpr explicit Characters(std::string_view members) { add(members); }

    constexpr Characters operator+(std::string_view more) const { return Characters(*this).add(more); }
    constexpr bool operator()(char c) const { return m_has[std::uint8_t(c)]; }

private:
    constexpr Characters &add(std::string_view members)
    {
        for (const char c : members)
            m_has[std::uint8_t(c)] = true;
        return *this;
    }

    std::array<bool, 256> m_has{};
};

inline constexpr Characters isDigit("0123456789");
inline constexpr Characters isLower("abcdefghijklmnopqrstuvwxyz");
inline constexpr Characters isUpper("ABCDEFGHIJKLMNOPQRSTUVWXYZ");
inline constexpr Characters isLetter = isUpper + "abcdefghijklmnopqrstuvwxyz";
inline constexpr Characters isAlphanumeric = isLetter + "0123456789";
inline constexpr Characters isIdentifierPart = isAlphanumeric + "_";
inline constexpr Characters isNamePart = isAlphanumeric + "_-.";
inline constexpr Characters isBase64 = isAlphanumeric + "+/=";
inline constexpr Characters isBlank(" \t");
inline constexpr Characters isLineBreak("\r\n");
inline constexpr Characters isQuote("\"'`");

/// Outside the text it gives a line feed, so that the text's ends read as a line's.
constexpr char byteAt(std::string_view text, std::size_t at)
{
    return at < text.size() ? text[at] : '\n';
}

constexpr bool hasAt(std::string_view text, std::size_t at, std::string_view part)
{
    return at <= text.size() && text.substr(at).starts_with(part);
}

constexpr bool isAnyOf(char c, std::string_view characters)
{
    return characters.find(c) != nowhere;
}

template<class Test>
constexpr std::size_t skipWhile(std::string_view text, std::size_t at, const Test &test)
{
    while (at < text.size() && test(text[at]))
        ++at;
    return at;
}

template<class Test>
constexpr std::size_t skipUntil(std::string_view text, std::size_t at, const Test &test)
{
    return skipWhile(text, at, [&](char c) { return !test(c); });
}

template<class Test>
constexpr std::size_t skipBackWhile(std::string_view text, std::size_t at, const Test &test)
{
    while (at > 0 && test(text[at - 1]))
        --at;
    return at;
}

template<class Test>
constexpr bool consistsOf(std::string_view text, const Test &test)
{
    return skipWhile(text, 0, test) == text.size();
}

template<class Test>
constexpr bool hasAny(std::string_view text, const Test &test)
{
    return skipUntil(text, 0, test) < text.size();
}

// The tables keep their lists as words with a space between them, which costs nothing at start-up.

template<class Test>
constexpr bool anyListed(std::string_view list, const Test &test)
{
    for (std::size_t at = 0; at < list.size();) {
        const std::size_t end = skipUntil(list, at, isBlank);
        if (test(list.substr(at, end - at)))
            return true;
        at = end + 1;
    }
    return false;
}

constexpr bool isListed(std::string_view word, std::string_view list)
{
    if (word.empty())
        return false;
    for (std::size_t at = list.find(word); at != nowhere; at = list.find(word, at + 1)) {
        if ((at == 0 || list[at - 1] == ' ') && byteAt(list, at + word.size()) <= ' ')
            return !contains(word, " ");
    }
    return false;
}

constexpr bool startsWithListed(std::string_view text, std::string_view list)
{
    return anyListed(list, [&](std::string_view start) { return text.starts_with(start); });
}

constexpr bool containsListed(std::string_view text, std::string_view list)
{
    return anyListed(list, [&](std::string_view part) { return contains(text, part); });
}

inline std::string inLowerCase(std::string_view text)
{
    std::string result(text);
    std::ranges::transform(result, result.begin(), loweredAscii);
    return result;
}

} // namespace tw::secrets
