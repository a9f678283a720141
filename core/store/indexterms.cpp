#include "core/store/indexterms.h"

#include "core/text/unicode.h"

#include <xxhash.h>

namespace tw {
namespace {

/// More trigrams cost more to intersect than the few false candidates that they would save.
constexpr std::size_t maxTrigramsPerTerm = 16;

/// A position-free index cannot match a phrase, so it is asked for trigrams that cover the text.
Strings trigramsOf(std::string_view folded)
{
    std::string text;
    appendIndexText(text, folded);
    std::vector<std::size_t> starts;
    for (std::size_t at = 0; at < text.size(); at += firstCodePoint(std::string_view(text).substr(at)).size)
        starts.push_back(at);
    if (starts.size() < 3)
        return {};
    const std::size_t last = starts.size() - 3;
    starts.push_back(text.size());

    Strings trigrams;
    const auto add = [&](std::size_t i) {
        trigrams.push_back(phraseTerm(text.substr(starts[i], starts[i + 3] - starts[i])));
    };
    for (std::size_t i = 0; i < last; i += std::max<std::size_t>(2, last / maxTrigramsPerTerm))
        add(i);
    add(last);
    return trigrams;
}

Strings tokensOf(const Term &term)
{
    if (term.negated)
        return {};
    if (term.test == Term::Test::Contains)
        return trigramsOf(term.text);
    if (term.test == Term::Test::Equals
        && std::ranges::find(indexedFields(), term.field) != indexedFields().end())
        return {phraseTerm(fieldToken(term.field, term.text))};
    return {};
}

} // namespace

std::span<const QueryField> indexedFields()
{
    using enum QueryField;
    static constexpr std::array fields{Tool,   Agent,     Subagent, Target, Session, Skill,
                                       Policy, Allowlist, Decision, Status, Exit,    Source};
    return fields;
}

void appendIndexText(std::string &document, std::string_view folded)
{
    const std::size_t start = document.size();
    document.append(folded);
    // The tokenizer stops at a zero byte.
    std::replace(document.begin() + std::ptrdiff_t(start), document.end(), '\0', '\1');
}

std::string fieldToken(QueryField field, std::string_view folded)
{
    std::uint64_t hash = XXH3_64bits_withSeed(folded.data(), folded.size(), std::uint64_t(field));
    std::string token;
    for (int i = 0; i < 3; ++i, hash >>= 12)
        appendCodePoint(token, char32_t(0xE000 + (hash & 0xFFF)));
    return token;
}

std::optional<std::string> matchExpression(const Query &query)
{
    Strings clauses;
    for (const Query::Clause &clause : query.clauses) {
        Strings alternatives;
        for (const Term &term : clause) {
            if (const Strings tokens = tokensOf(term); !tokens.empty())
                alternatives.push_back('(' + joined(tokens, " AND ") + ')');
        }
        // One alternative that the index cannot answer could match any row.
        if (alternatives.size() == clause.size())
            clauses.push_back('(' + joined(alternatives, " OR ") + ')');
    }
    return clauses.empty() ? std::nullopt : std::optional(joined(clauses, " AND "));
}

} // namespace tw
