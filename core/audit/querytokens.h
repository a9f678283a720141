#pragma once

#include "core/audit/searchfields.h"

namespace tw {

/// A word, a phrase, a `field:value` or a parenthesis of a search.
struct QueryToken {
    enum class Type { Term, Or, Not, Open, Close };

    Type type = Type::Term;
    std::optional<QueryField> field;
    std::string value;
    bool quoted = false;
    std::size_t depth = 0; ///< How many groups are round it.
    std::string_view source;
};

/// People search for code such as `f (int x)`, so parentheses make groups only where they pair up, in a
/// search that has OR, NOT, or a field between them.
Result<std::vector<QueryToken>> tokenizeQuery(std::string_view text);

/// What was probably meant, where a word is searched as text but looks like a field or a group. May be empty.
std::string hintFor(std::span<const QueryToken> tokens);

} // namespace tw
