#pragma once

#include "core/audit/query.h"

#include <span>

// What the search index holds for an entry, and what is asked of it for a query.

namespace tw {

/// The fields whose exact values are indexed, each in a column of its own after the text.
std::span<const QueryField> indexedFields();

/// Text as the trigram tokenizer must get it.
void appendIndexText(std::string &document, std::string_view folded);

/// Three private-use characters that stand for a field's folded value, and so make a single trigram.
std::string fieldToken(QueryField field, std::string_view folded);

/// An FTS5 expression that every matching entry satisfies; nothing if the index cannot narrow the query.
std::optional<std::string> matchExpression(const Query &query);

} // namespace tw
