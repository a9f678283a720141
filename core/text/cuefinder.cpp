#include "core/text/cuefinder.h"

#include "core/text/strings.h"

#include <QtGlobal>

#include <algorithm>
#include <bit>
#include <limits>

namespace tw {

CueFinder::Cues CueFinder::add(std::span<const std::string_view> words)
{
    Cues added = 0;
    for (const std::string_view word : words) {
        Q_ASSERT(word.size() >= leadBytes && m_words.size() < std::numeric_limits<Cues>::digits);
        const Cues cue = Cues(1) << m_words.size();
        m_words.push_back(word);
        added |= cue;
        for (std::size_t place = 0; place < leadBytes; ++place) {
            const auto byte = static_cast<unsigned char>(word[place]);
            m_leads[place][byte] |= cue;
            if (byte >= 'a' && byte <= 'z')
                m_leads[place][byte - 0x20] |= cue;
        }
    }
    return added;
}

CueFinder::Cues CueFinder::findIn(std::string_view text) const
{
    const auto leading = [&](std::size_t start, std::size_t place) {
        return m_leads[place][static_cast<unsigned char>(text[start + place])];
    };
    Cues found = 0;
    for (std::size_t at = 0; at + leadBytes <= text.size(); ++at) {
        for (Cues open = leading(at, 0) & leading(at, 1) & leading(at, 2) & ~found; open != 0;
             open &= open - 1) {
            const int index = std::countr_zero(open);
            const std::string_view word = m_words[index];
            if (std::ranges::equal(text.substr(at, word.size()), word, {}, loweredAscii))
                found |= Cues(1) << index;
        }
    }
    return found;
}

} // namespace tw
