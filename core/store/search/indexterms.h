#pragma once

#include "core/audit/query.h"

// What the search index holds for an entry, and what is asked of it for a query.
//
// A term is a short hash, of three bytes of folded text or of a field's whole value. FTS5's own trigram
// tokenizer is ten times slower on real output: it handles every repeat, and its hash table clogs on terms of
// three characters. Two texts that share a term only make the index propose a row in vain.

namespace tw {

/// The fields whose exact values are indexed.
const std::vector<QueryField> &indexedFields();

/// Collects the terms of one entry after another.
class TermCollector {
public:
    TermCollector();

    void addText(std::string_view folded);
    void addField(QueryField field, std::string_view folded);
    /// The entry's terms, each once, between spaces.
    std::string take();

private:
    std::string m_terms;
    std::vector<std::uint32_t> m_lastEntryWith; ///< For each term of text.
    std::uint32_t m_entry = 1;
};

/// An FTS5 expression that every matching entry satisfies; nothing if the index cannot narrow the query.
std::optional<std::string> matchExpression(const Query &query);

} // namespace tw
