#include "core/audit/query.h"

#include "core/audit/querytokens.h"
#include "core/base/unicode.h"
#include "core/effects/paths.h"
#include "core/platform/system.h"

#include <functional>

namespace tw {
namespace {

constexpr std::size_t maxTerms = 100;

Result<Term> timeTerm(QueryField field, std::string_view value, Timestamp reference)
{
    TW_ASSIGN(Timestamp moment, parseMoment(value, reference));
    if (infoOf(field).type == SearchField::Type::Since)
        return Term{.test = Term::Test::AtLeast, .field = field, .bound = toMilliseconds(moment)};
    // "until:2026-03-01" includes that day.
    moment = parseTimestamp(std::string(value) + "T23:59:59.999", Zone::Local).value_or(moment);
    return Term{.test = Term::Test::AtMost, .field = field, .bound = toMilliseconds(moment)};
}

Result<Term> durationTerm(QueryField field, std::string_view value)
{
    const bool longer = value.starts_with('>');
    const bool orEqual = value.substr(1).starts_with('=');
    const std::string_view amount = value.substr(orEqual ? 2 : 1);
    std::optional<std::int64_t> ms =
        parseInteger(amount.ends_with("ms") ? amount.substr(0, amount.size() - 2) : "");
    if (const auto age = parseAge(amount))
        ms = age->count();
    if ((!longer && !value.starts_with('<')) || !ms || *ms < 0
        || *ms == std::numeric_limits<std::int64_t>::max())
        return invalid(quote(value) + " is not a comparison such as >2s or <=150ms");
    return Term{.test = longer ? Term::Test::AtLeast : Term::Test::AtMost,
                .field = field,
                .bound = *ms
                         + (orEqual  ? 0
                            : longer ? 1
                                     : -1)};
}

Result<Term> fieldTermOf(QueryField field, const QueryToken &token, Timestamp reference)
{
    if (token.value.empty())
        return invalid("a value must follow");
    using enum SearchField::Type;
    const SearchField &info = infoOf(field);
    if (info.type == Since || info.type == Until)
        return timeTerm(field, token.value, reference);
    Term term{.test = Term::Test::Equals, .field = field, .text = foldCase(token.value)};
    if (field == queryField("path") || field == queryField("project"))
        term.text = foldCase(
            withHomeExpanded(token.value.substr(token.value.starts_with("./") ? 2 : 0), localFileSystem()));
    if (info.type == Duration && token.value != "*")
        return durationTerm(field, token.value);
    if (!token.quoted && token.value.find('*') != std::string::npos) {
        term.test = Term::Test::Fits;
        return term;
    }
    if (info.type == Integer) {
        const auto code = parseInteger(token.value);
        if (!code)
            return invalid(quote(token.value) + " is not a number");
        term.text = std::to_string(*code);
    }
    if (info.type == Choice && std::ranges::count(info.values, term.text) == 0)
        return invalid(quote(token.value) + " is not one of " + joined(info.values, ", "));
    return term;
}

Result<Term> termOf(const QueryToken &token, Timestamp reference)
{
    if (token.field)
        return fieldTermOf(*token.field, token, reference).within(nameOf(*token.field));
    if (token.value.empty())
        return invalid("a phrase is empty");
    return Term{.text = foldCase(token.value)};
}

/// Groups are multiplied out, so that SQL and the index meet only clauses.
class ClauseReader {
public:
    using Clauses = std::vector<Query::Clause>;

    ClauseReader(std::span<const QueryToken> tokens, Timestamp reference)
        : m_rest(tokens)
        , m_reference(reference)
    {
    }

    /// Up to the end of the search or of its group. Under NOT, "and" and "or" change places.
    Result<Clauses> readAll(bool negated)
    {
        Clauses all;
        while (!m_rest.empty() && !take(Type::Close)) {
            TW_ASSIGN(Clauses any, readOne(negated, {}));
            while (take(Type::Or)) {
                TW_ASSIGN(const Clauses other, readOne(negated, "OR"));
                TW_ASSIGN(any, negated ? both(std::move(any), other) : either(any, other));
            }
            TW_ASSIGN(all, negated && !all.empty() ? either(all, any) : both(std::move(all), any));
        }
        return all;
    }

private:
    using Type = QueryToken::Type;

    bool sees(Type type) const { return !m_rest.empty() && m_rest.front().type == type; }

    bool take(Type type)
    {
        const bool isThere = sees(type);
        m_rest = m_rest.subspan(isThere ? 1 : 0);
        return isThere;
    }

    Result<Clauses> readOne(bool negated, std::string_view keywordBefore)
    {
        for (; take(Type::Not); keywordBefore = "NOT")
            negated = !negated;
        if (sees(Type::Or))
            return invalid(R"(OR needs a term before it; write "OR" to find the word)");
        if (m_rest.empty() || sees(Type::Close))
            return invalid(std::string(keywordBefore) + " needs a term after it; write "
                           + quote(keywordBefore) + " to find the word");
        if (take(Type::Open))
            return sees(Type::Close) ? invalid("a group is empty") : readAll(negated);
        TW_ASSIGN(Term term, termOf(m_rest.front(), m_reference));
        take(Type::Term);
        term.negated = negated;
        return Clauses{Query::Clause{std::move(term)}};
    }

    static Result<Clauses> both(Clauses first, const Clauses &second)
    {
        first.insert(first.end(), second.begin(), second.end());
        std::size_t terms = 0;
        for (const Query::Clause &clause : first)
            terms += clause.size();
        if (terms > maxTerms)
            return fail(ErrorCode::TooLarge,
                        "a search can have at most " + std::to_string(maxTerms) + " terms");
        return first;
    }

    static Result<Clauses> either(const Clauses &first, const Clauses &second)
    {
        Clauses product;
        for (const Query::Clause &one : first) {
            for (const Query::Clause &other : second) {
                Query::Clause &clause = product.emplace_back(one);
                clause.insert(clause.end(), other.begin(), other.end());
            }
        }
        return both(std::move(product), {});
    }

    std::span<const QueryToken> m_rest;
    Timestamp m_reference;
};

} // namespace

Query Query::within(const TimeSpan &period)
{
    Query query;
    if (period.first != Timestamp::min())
        query.clauses.push_back(
            {{Term::Test::AtLeast, queryField("since"), {}, toMilliseconds(period.first)}});
    if (period.last != Timestamp::max())
        query.clauses.push_back({{Term::Test::AtMost, queryField("until"), {}, toMilliseconds(period.last)}});
    return query;
}

Query &Query::require(QueryField field, std::string_view value)
{
    clauses.push_back({{Term::Test::Equals, field, foldCase(value)}});
    return *this;
}

bool Query::mentionsKind() const
{
    return std::ranges::any_of(clauses, [](const Clause &clause) {
        return std::ranges::find(clause, queryField("kind"), &Term::field) != clause.end();
    });
}

Strings Query::soughtTexts() const
{
    Strings texts;
    for (const Clause &clause : clauses) {
        for (const Term &term : clause) {
            if (term.test == Term::Test::Contains && !term.negated)
                texts.push_back(term.text);
        }
    }
    return texts;
}

Result<Query> parseQuery(std::string_view text, Timestamp reference)
{
    std::string repaired(text);
    repairUtf8(repaired);
    TW_ASSIGN(const std::vector<QueryToken> tokens, tokenizeQuery(repaired));
    TW_ASSIGN(auto clauses, ClauseReader(tokens, reference).readAll(false));
    return Query{std::move(clauses), hintFor(tokens)};
}

Result<Timestamp> parseMoment(std::string_view text, Timestamp reference)
{
    if (const auto age = parseAge(text))
        return reference - *age;
    if (const auto time = parseTimestamp(text, Zone::Local))
        return *time;
    return invalid(quote(text) + " is not an age such as 15m, 3h or 2d, nor a date such as 2026-03-01");
}

std::string fieldTerm(QueryField field, std::string_view value)
{
    const bool plain = value.find_first_of(" \t\r\n\"*") == std::string_view::npos && !value.starts_with(':')
                       && visible(value) == value;
    return std::string(nameOf(field)) + ':' + (plain ? std::string(value) : phraseTerm(value));
}

std::string phraseTerm(std::string_view text)
{
    std::string phrase = "\"";
    for (const char c : text)
        phrase.append(c == '"' ? 2 : 1, c);
    return phrase + '"';
}

std::string argumentTerms(const json::Value &input)
{
    Strings phrases;
    const std::function<void(const json::Value &)> collect = [&](const json::Value &value) {
        const std::string digits = value.isNumber() ? value.number()->text : "";
        const std::string_view text = value.isNumber() ? digits : trimmed(value.text());
        if (const std::string_view start = firstBytes(text.substr(0, text.find_first_of("\r\n\t")), 100);
            !start.empty() && phrases.size() < 6)
            addOnce(phrases, phraseTerm(start));
        for (const json::Value &item : value.items())
            collect(item);
        for (const json::Member &member : value.members())
            collect(member.value);
    };
    collect(input.find("command") ? input["command"] : input);
    return joined(phrases, " ");
}

std::string withTimeRange(std::string_view text, Timestamp since, Timestamp until)
{
    using enum QueryToken::Type;
    const std::vector<QueryToken> tokens = tokenizeQuery(text).value_or(std::vector<QueryToken>());
    Strings kept;
    for (std::size_t i = 0; i < tokens.size(); ++i) {
        const QueryToken &token = tokens[i];
        const bool isTime = token.field == queryField("since") || token.field == queryField("until");
        const bool inExpression = token.depth > 0
                                  || (i > 0 && (tokens[i - 1].type == Or || tokens[i - 1].type == Not))
                                  || (i + 1 < tokens.size() && tokens[i + 1].type == Or);
        if (token.depth > 0 && tokens[i - 1].source.end() == token.source.begin())
            kept.back() += token.source;
        else if (!isTime || inExpression)
            kept.emplace_back(token.source);
    }
    kept.push_back(fieldTerm(queryField("since"), formatTimestamp(since)));
    kept.push_back(fieldTerm(queryField("until"), formatTimestamp(until)));
    return joined(kept, " ");
}

} // namespace tw
