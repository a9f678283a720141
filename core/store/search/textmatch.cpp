#include "core/store/search/textmatch.h"

#include "core/json/write.h"

#include <algorithm>
#include <array>
#include <bit>
#include <cstring>

namespace tw {
namespace {

constexpr std::size_t laneCount = 16;
using Lanes = signed char __attribute__((vector_size(laneCount)));

Lanes loadLanes(const char *bytes)
{
    Lanes lanes;
    std::memcpy(&lanes, bytes, laneCount);
    return lanes;
}

bool anyLane(Lanes lanes)
{
    const auto halves = std::bit_cast<std::array<std::uint64_t, 2>>(lanes);
    return (halves[0] | halves[1]) != 0;
}

} // namespace

std::string searchableText(std::string_view stored, bool isJson)
{
    return isJson ? foldCase(json::unescaped(stored)) : foldCase(stored);
}

/// Most fields give the answer as they are stored.
bool containsFolded(std::string_view stored, bool isJson, std::string_view needle)
{
    constexpr auto absent = std::string_view::npos;
    const auto isPlain = [](char c) { return c >= ' ' && c <= '~' && c != '"' && c != '\\'; };
    if (std::ranges::all_of(needle, isPlain)) {
        const std::size_t at = findIgnoringAsciiCase(stored, needle);
        // The "n" of "\n" is not a letter of the text, and nor are the digits of "\u001b".
        const std::string_view before = stored.substr(0, at).substr(at == absent || at < 5 ? 0 : at - 5);
        if (at != absent && (!isJson || (!before.ends_with('\\') && !contains(before, "\\u"))))
            return true;
        // Only these two characters fold into ASCII: the Kelvin sign and the long s.
        const auto foldsTo = [&](std::string_view letter, std::string_view character) {
            return contains(needle, letter) && findIgnoringAsciiCase(stored, character) != absent;
        };
        if (at == absent && !foldsTo("k", "\u212A") && !foldsTo("s", "\u017F"))
            return false;
    }
    return findIgnoringAsciiCase(searchableText(stored, isJson), needle) != absent;
}

std::size_t findIgnoringAsciiCase(std::string_view text, std::string_view needle)
{
    const auto isAt = [&](std::size_t at) {
        return std::ranges::equal(text.substr(at, needle.size()), needle, {}, loweredAscii);
    };
    std::size_t at = 0;
    // Only a place where both the first and the last byte may fit is worth comparing.
    for (; !needle.empty() && at + needle.size() - 1 + laneCount <= text.size(); at += laneCount) {
        const auto mayBe = [&](std::size_t offset) {
            return (loadLanes(&text[at + offset]) | 0x20) == static_cast<signed char>(needle[offset] | 0x20);
        };
        const Lanes fits = mayBe(0) & mayBe(needle.size() - 1);
        for (std::size_t lane = 0; anyLane(fits) && lane < laneCount; ++lane) {
            if (fits[lane] != 0 && isAt(at + lane))
                return at + lane;
        }
    }
    for (; at + needle.size() <= text.size(); ++at) {
        if (isAt(at))
            return at;
    }
    return std::string_view::npos;
}

} // namespace tw
