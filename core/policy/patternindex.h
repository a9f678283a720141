#pragma once

#include "core/base/strings.h"

#include <QVarLengthArray>

#include <unordered_map>

namespace tw {

/// A tag or function in the form in which it is compared: trimmed and in lower case.
std::string normalizedName(std::string_view name);

/// Finds which of many wildcard patterns a name matches, without trying each.
///
/// A pattern is filed under the text before its first `*`, or else under the text after its last, so a
/// look-up costs one probe for each distinct length of such text. Only `*middle*` is tried one by one.
class PatternIndex {
public:
    using PatternId = std::uint32_t;
    using Matches = QVarLengthArray<PatternId, 16>;

    /// Takes a normalized pattern. Ids start at 1, and the same pattern gets the same id.
    PatternId add(const std::string &pattern);

    /// Appends the id of each pattern that a normalized name matches.
    void collect(std::string_view name, Matches &matches) const;

private:
    template<class T>
    using NameMap = std::unordered_map<std::string, T, StringHash, std::equal_to<>>;

    struct Wildcard {
        std::string pattern;
        PatternId id;
    };

    struct Anchors {
        NameMap<std::vector<Wildcard>> byText;
        std::vector<std::size_t> lengths; ///< Ascending.
    };

    static void addAnchor(Anchors &anchors, const std::string &text, Wildcard wildcard);

    NameMap<PatternId> m_literals;
    NameMap<PatternId> m_wildcards;
    Anchors m_prefixes;
    Anchors m_suffixes;
};

} // namespace tw
