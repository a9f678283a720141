#include "core/rules/wildcards.h"

#include <algorithm>

namespace tw {
namespace {

bool isLiteral(std::string_view pattern)
{
    return pattern.find('*') == std::string_view::npos;
}

/// A pattern cut at its first star and its last.
struct Anchored {
    explicit Anchored(std::string_view pattern)
        : start(pattern.substr(0, pattern.find('*')))
        , end(pattern.substr(pattern.rfind('*') + 1))
        , middle(pattern.substr(start.size(), pattern.size() - start.size() - end.size()))
    {
    }

    std::string_view start;
    std::string_view end;
    std::string_view middle;
};

} // namespace

bool patternsOverlap(std::string_view a, std::string_view b)
{
    if (isLiteral(a) || isLiteral(b))
        return isLiteral(b) ? matchesWildcard(a, b) : matchesWildcard(b, a);
    // Each one's star can take the other's middle, so only the ends can disagree.
    const Anchored one(a);
    const Anchored other(b);
    return (one.start.starts_with(other.start) || other.start.starts_with(one.start))
           && (one.end.ends_with(other.end) || other.end.ends_with(one.end));
}

std::optional<std::string> commonMatch(std::string_view a, std::string_view b)
{
    if (!patternsOverlap(a, b))
        return std::nullopt;
    if (isLiteral(a) || isLiteral(b))
        return std::string(isLiteral(a) ? a : b);
    const Anchored one(a);
    const Anchored other(b);
    std::string middle = std::string(one.middle).append(other.middle);
    std::erase(middle, '*');
    return std::string(std::ranges::max(one.start, other.start, {}, &std::string_view::size))
        .append(middle.empty() ? "x" : middle)
        .append(std::ranges::max(one.end, other.end, {}, &std::string_view::size));
}

Strings commonMatches(const Strings &some, const Strings &others)
{
    constexpr std::size_t enough = 16;
    Strings texts;
    for (const std::string &a : some) {
        for (const std::string &b : others) {
            if (std::optional<std::string> text = texts.size() < enough ? commonMatch(a, b) : std::nullopt)
                addOnce(texts, std::move(*text));
        }
    }
    return texts;
}

} // namespace tw
