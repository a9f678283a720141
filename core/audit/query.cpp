#include "core/audit/query.h"

#include "core/base/unicode.h"
#include "core/effects/paths.h"
#include "core/platform/system.h"

#include <functional>

namespace tw {
namespace {

constexpr std::size_t maxTerms = 100;
constexpr std::string_view blanks = " \t\r\n";

struct Token {
    std::optional<QueryField> field;
    std::string value;
    bool quoted = false;
    std::string_view source;

    bool isKeyword(std::string_view word) const { return source == word; }
};

/// Reads from an opening quote to its closing one. Two quotes inside stand for one.
Result<std::string> takePhrase(std::string_view &rest)
{
    std::string phrase;
    for (rest.remove_prefix(1);; rest.remove_prefix(1)) {
        const std::size_t end = rest.find('"');
        if (end == std::string_view::npos)
            return invalid("a phrase has no closing quote");
        phrase.append(rest.substr(0, end));
        rest.remove_prefix(end + 1);
        if (!rest.starts_with('"'))
            return phrase;
        phrase += '"';
    }
}

Result<std::vector<Token>> tokenize(std::string_view rest)
{
    std::vector<Token> tokens;
    while (!(rest = trimmed(rest)).empty()) {
        Token &token = tokens.emplace_back(Token{.source = rest});
        const std::size_t colon = rest.substr(0, rest.find_first_of(blanks)).find(':');
        if (const auto field = parseEnum<QueryField>(rest.substr(0, colon));
            field && colon != std::string_view::npos && !rest.substr(colon).starts_with("::")) {
            token.field = *field;
            rest.remove_prefix(colon + 1);
        }
        token.quoted = rest.starts_with('"');
        if (token.quoted) {
            TW_ASSIGN(token.value, takePhrase(rest));
        } else {
            token.value = rest.substr(0, rest.find_first_of(blanks));
            rest.remove_prefix(token.value.size());
        }
        token.source.remove_suffix(rest.size());
    }
    return tokens;
}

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

Result<Term> fieldTermOf(QueryField field, const Token &token, Timestamp reference)
{
    if (token.value.empty())
        return invalid("a value must follow");
    using enum SearchField::Type;
    const SearchField &info = infoOf(field);
    if (info.type == Since || info.type == Until)
        return timeTerm(field, token.value, reference);
    Term term{.test = Term::Test::Equals, .field = field, .text = foldCase(token.value)};
    if (field == queryField("path"))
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

Result<Term> termOf(const Token &token, Timestamp reference)
{
    if (token.field)
        return fieldTermOf(*token.field, token, reference).within(nameOf(*token.field));
    if (token.value.empty())
        return invalid("a phrase is empty");
    return Term{.text = foldCase(token.value)};
}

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
    TW_ASSIGN(const std::vector<Token> tokens, tokenize(repaired));

    Query query;
    std::size_t termCount = 0;
    bool negated = false;
    std::string_view awaiting; // The keyword that still needs its term.
    bool joinsClause = false;
    for (const Token &token : tokens) {
        if (token.isKeyword("OR")) {
            if (query.clauses.empty() || !awaiting.empty())
                return invalid(R"(OR needs a term before it; write "OR" to find the word)");
            joinsClause = true;
            awaiting = "OR";
        } else if (token.isKeyword("NOT")) {
            negated = !negated;
            awaiting = "NOT";
        } else {
            if (++termCount > maxTerms)
                return fail(ErrorCode::TooLarge,
                            "a search can have at most " + std::to_string(maxTerms) + " terms");
            TW_ASSIGN(Term term, termOf(token, reference));
            term.negated = std::exchange(negated, false);
            (std::exchange(joinsClause, false) ? query.clauses.back() : query.clauses.emplace_back())
                .push_back(std::move(term));
            awaiting = {};
        }
    }
    if (!awaiting.empty())
        return invalid(std::string(awaiting) + " needs a term after it; write " + quote(awaiting)
                       + " to find the word");
    return query;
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
    const std::vector<Token> tokens = tokenize(text).value_or(std::vector<Token>());
    Strings kept;
    for (std::size_t i = 0; i < tokens.size(); ++i) {
        const bool isTime = tokens[i].field == queryField("since") || tokens[i].field == queryField("until");
        const bool inExpression = (i > 0 && (tokens[i - 1].isKeyword("OR") || tokens[i - 1].isKeyword("NOT")))
                                  || (i + 1 < tokens.size() && tokens[i + 1].isKeyword("OR"));
        if (!isTime || inExpression)
            kept.emplace_back(tokens[i].source);
    }
    kept.push_back(fieldTerm(queryField("since"), formatTimestamp(since)));
    kept.push_back(fieldTerm(queryField("until"), formatTimestamp(until)));
    return joined(kept, " ");
}

} // namespace tw
