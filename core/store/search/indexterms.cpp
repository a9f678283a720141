#include "core/store/search/indexterms.h"

#include "core/store/search/effectsql.h"

#include <xxhash.h>

namespace tw {
namespace {

/// More trigrams cost more to intersect than the few false candidates that they would save.
constexpr std::size_t maxTrigramsPerTerm = 16;
constexpr int trigramBits = 15;
/// The two kinds of term differ in length, and so never meet.
constexpr int trigramDigits = 5;
constexpr int fieldDigits = 11;

std::uint32_t trigramHash(const char *bytes)
{
    const std::uint32_t packed =
        std::uint8_t(bytes[0]) | std::uint8_t(bytes[1]) << 8 | std::uint8_t(bytes[2]) << 16;
    return packed * 0x9E3779B1U >> (32 - trigramBits);
}

std::uint64_t fieldHash(QueryField field, std::string_view folded)
{
    return XXH3_64bits_withSeed(folded.data(), folded.size(), std::uint64_t(field));
}

/// In octal, because FTS5's hash function shifts by three bits for each character: wider digits collide.
template<int Digits>
void appendTerm(std::string &terms, std::uint64_t hash)
{
    std::array<char, Digits + 1> term{' '};
    for (int i = 1; i <= Digits; ++i, hash >>= 3)
        term[i] = char('0' + (hash & 7));
    terms.append(term.data(), term.size());
}

/// A position-free index cannot match a phrase, so it is asked for trigrams that cover the text.
std::string trigramsOf(std::string_view folded)
{
    if (folded.size() < 3)
        return {};
    const std::size_t last = folded.size() - 3;
    std::string terms;
    for (std::size_t at = 0; at < last; at += std::max<std::size_t>(1, last / maxTrigramsPerTerm))
        appendTerm<trigramDigits>(terms, trigramHash(&folded[at]));
    appendTerm<trigramDigits>(terms, trigramHash(&folded[last]));
    return terms;
}

/// FTS5 asks for all terms that stand between spaces.
std::string termsFor(const Term &term)
{
    if (term.negated)
        return {};
    if (term.test == Term::Test::Contains)
        return trigramsOf(term.text);
    std::string terms;
    if (term.test == Term::Test::Equals && infoOf(term.field).isIndexed) {
        for (const std::string &key : indexKeysOf(term.field, term.text))
            appendTerm<fieldDigits>(terms, fieldHash(term.field, key));
    }
    return terms;
}

} // namespace

const std::vector<QueryField> &indexedFields()
{
    static const std::vector<QueryField> fields = [] {
        std::vector<QueryField> indexed;
        for (std::size_t i = 0; i < searchFields.size(); ++i) {
            if (searchFields[i].isIndexed)
                indexed.push_back(QueryField(i));
        }
        return indexed;
    }();
    return fields;
}

TermCollector::TermCollector()
    : m_lastEntryWith(1 << trigramBits)
{
}

void TermCollector::addText(std::string_view folded)
{
    for (std::size_t at = 0; at + 3 <= folded.size(); ++at) {
        const std::uint32_t hash = trigramHash(&folded[at]);
        if (std::exchange(m_lastEntryWith[hash], m_entry) != m_entry)
            appendTerm<trigramDigits>(m_terms, hash);
    }
}

void TermCollector::addField(QueryField field, std::string_view folded)
{
    appendTerm<fieldDigits>(m_terms, fieldHash(field, folded));
}

std::string TermCollector::take()
{
    ++m_entry;
    std::string terms = m_terms;
    m_terms.clear();
    return terms;
}

std::optional<std::string> matchExpression(const Query &query)
{
    Strings clauses;
    for (const Query::Clause &clause : query.clauses) {
        Strings alternatives;
        for (const Term &term : clause) {
            if (const std::string terms = termsFor(term); !terms.empty())
                alternatives.push_back('(' + terms + ')');
        }
        // One alternative that the index cannot answer could match any row.
        if (alternatives.size() == clause.size())
            clauses.push_back('(' + joined(alternatives, " OR ") + ')');
    }
    return clauses.empty() ? std::nullopt : std::optional(joined(clauses, " AND "));
}

} // namespace tw
