#include "core/text/casefold.h"

#include "core/text/strings.h"
#include "core/text/unicode.h"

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

/// Copies the text with A-Z in lower case, and returns whether all of it was ASCII.
bool lowerAscii(std::string_view text, char *out)
{
    Lanes seen{};
    std::size_t at = 0;
    // The last step overlaps the one before, which spares a loop over single bytes.
    for (; text.size() >= laneCount && at < text.size(); at += laneCount) {
        at = std::min(at, text.size() - laneCount);
        const Lanes lanes = loadLanes(text.data() + at);
        const Lanes lower = lanes | ((lanes >= 'A') & (lanes <= 'Z') & 0x20);
        std::memcpy(out + at, &lower, laneCount);
        seen |= lanes;
    }
    int rest = 0;
    for (; at < text.size(); ++at) {
        const char byte = text[at];
        out[at] = loweredAscii(byte);
        rest |= byte;
    }
    return (rest & 0x80) == 0 && !anyLane(seen < 0);
}

} // namespace

void foldCaseInto(std::string &folded, std::string_view text)
{
    folded.resize(text.size());
    if (lowerAscii(text, folded.data()))
        return;

    std::string encoded;
    for (std::size_t at = 0; at < folded.size();) {
        if (at + laneCount <= folded.size() && !anyLane(loadLanes(folded.data() + at) < 0)) {
            at += laneCount;
            continue;
        }
        if ((folded[at] & 0x80) == 0) {
            ++at;
            continue;
        }
        const auto [value, size] = firstCodePoint(std::string_view(folded).substr(at));
        const char32_t lower = QChar::toCaseFolded(value);
        if (lower == value) {
            at += size;
            continue;
        }
        encoded.clear();
        appendCodePoint(encoded, lower);
        folded.replace(at, size, encoded);
        at += encoded.size();
    }
}

std::string foldCase(std::string_view text)
{
    std::string folded;
    foldCaseInto(folded, text);
    return folded;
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
