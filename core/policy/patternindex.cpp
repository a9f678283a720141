#include "core/policy/patternindex.h"

#include <algorithm>

namespace tw {

std::string normalizedName(std::string_view name)
{
    return lowered(trimmed(name));
}

PatternIndex::PatternId PatternIndex::add(const std::string &pattern)
{
    const auto next = PatternId(m_literals.size() + m_wildcards.size() + 1);
    const std::size_t star = pattern.find('*');
    const auto [entry, isNew] =
        (star == std::string::npos ? m_literals : m_wildcards).try_emplace(pattern, next);
    if (isNew && star == 0)
        addAnchor(m_suffixes, pattern.substr(pattern.rfind('*') + 1), {pattern, next});
    else if (isNew && star != std::string::npos)
        addAnchor(m_prefixes, pattern.substr(0, star), {pattern, next});
    return entry->second;
}

void PatternIndex::addAnchor(Anchors &anchors, const std::string &text, Wildcard wildcard)
{
    anchors.byText[text].push_back(std::move(wildcard));
    const auto place = std::ranges::lower_bound(anchors.lengths, text.size());
    if (place == anchors.lengths.end() || *place != text.size())
        anchors.lengths.insert(place, text.size());
}

void PatternIndex::collect(std::string_view name, Matches &matches) const
{
    if (const auto literal = m_literals.find(name); literal != m_literals.end())
        matches.append(literal->second);

    for (const Anchors *anchors : {&m_prefixes, &m_suffixes}) {
        for (const std::size_t length : anchors->lengths) {
            if (length > name.size())
                break;
            const auto filed =
                anchors->byText.find(name.substr(anchors == &m_prefixes ? 0 : name.size() - length, length));
            if (filed == anchors->byText.end())
                continue;
            for (const Wildcard &wildcard : filed->second) {
                if (wildcard.pattern.size() == length + 1 || matchesWildcard(wildcard.pattern, name))
                    matches.append(wildcard.id);
            }
        }
    }
}

} // namespace tw
