#pragma once

#include <array>
#include <cstdint>
#include <span>
#include <string_view>
#include <vector>

namespace tw {

/// Finds which of up to 64 words a text holds, in one pass and ignoring the case of A to Z.
class CueFinder {
public:
    /// One bit for each word.
    using Cues = std::uint64_t;

    /// The words must be in lower case, have three bytes or more, and outlive this.
    Cues add(std::span<const std::string_view> words);

    Cues findIn(std::string_view text) const;

private:
    static constexpr std::size_t leadBytes = 3;

    std::vector<std::string_view> m_words;
    /// For each of the first places in a word and each byte, the words that have that byte there.
    std::array<std::array<Cues, 256>, leadBytes> m_leads{};
};

} // namespace tw
