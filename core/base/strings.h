#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

// All std::string text in the project is UTF-8.

namespace tw {

using Strings = std::vector<std::string>;

/// Without leading and trailing Unicode white space.
std::string_view trimmed(std::string_view text);
std::string lowered(std::string_view text);
/// Unicode's simple case folding, under which texts are compared without case.
std::string foldCase(std::string_view text);
/// Changes only A to Z.
constexpr char loweredAscii(char byte)
{
    return byte >= 'A' && byte <= 'Z' ? static_cast<char>(byte | 0x20) : byte;
}

/// At most `bytes` from the start or the end, never splitting a character.
std::string_view firstBytes(std::string_view text, std::size_t bytes);
std::string_view lastBytes(std::string_view text, std::size_t bytes);
/// The text, or its first `bytes` and an ellipsis.
std::string shortened(std::string_view text, std::size_t bytes);
/// Shortened and in double quotes, for a message.
std::string quote(std::string_view text);

/// The trimmed parts between commas, without empty ones.
Strings splitList(std::string_view text);
/// Without their line feeds. A line feed at the end starts no further line.
std::vector<std::string_view> splitLines(std::string_view text);

constexpr bool contains(std::string_view text, std::string_view part)
{
    return text.find(part) != std::string_view::npos;
}
bool isOneOf(std::string_view text, std::initializer_list<std::string_view> words);
/// Appends the item unless it is there.
void addOnce(Strings &items, std::string item);

/// The whole text as a decimal integer.
std::optional<std::int64_t> parseInteger(std::string_view text);
/// "48,000"
std::string grouped(std::int64_t number);
/// "1 call", "48,000 calls". The plural is the singular and an s unless given.
std::string counted(std::int64_t number, std::string_view singular, std::string_view plural = {});
/// "512 B", "1.5 MiB"
std::string formatBytes(std::int64_t bytes);

/// Whether the whole text fits a pattern in which `*` stands for anything.
bool matchesWildcard(std::string_view pattern, std::string_view text);

template<class Range>
std::string joined(const Range &parts, std::string_view separator)
{
    std::string text;
    std::string_view gap;
    for (const auto &part : parts) {
        text.append(gap).append(part);
        gap = separator;
    }
    return text;
}

/// Lets a hash map keyed by std::string be searched with a view.
struct StringHash {
    using is_transparent = void;
    std::size_t operator()(std::string_view text) const { return std::hash<std::string_view>()(text); }
};

} // namespace tw
