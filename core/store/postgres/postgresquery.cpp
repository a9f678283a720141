#include "core/store/postgres/postgresquery.h"

namespace tw {
namespace {

/// For LIKE. In a wildcard pattern, `*` stands for anything.
std::string likePatternOf(std::string_view text, bool isWildcard)
{
    std::string pattern;
    for (const char c : text) {
        if (c == '\0')
            pattern += "␀";
        else if (c == '*' && isWildcard)
            pattern += '%';
        else
            pattern.append(contains("%_\\", {&c, 1}) ? "\\" : "").append(1, c);
    }
    return pattern;
}

/// Any of these fits the path and a slash. `src/a.py`, `a.py` and `/app/src` all find /app/src/a.py.
Strings pathPatternsOf(const Term &term)
{
    if (term.test == Term::Test::Fits)
        return {likePatternOf(term.text, true) + '/', "%/" + likePatternOf(term.text, true) + '/'};
    const std::string names =
        likePatternOf(term.text.substr(0, term.text.size() - (term.text.ends_with('/') ? 1 : 0)), false);
    return names.empty() || names.starts_with('/') ? Strings{names + "/%"}
                                                   : Strings{names + "/%", "%/" + names + "/%"};
}

std::string postgresTermOf(const Term &term, SqlValues &values)
{
    const SearchField &field = infoOf(term.field);
    const std::string column = '"' + std::string(field.column) + '"';
    if (term.test == Term::Test::AtLeast || term.test == Term::Test::AtMost) {
        values.emplace_back(term.bound);
        return column + (term.test == Term::Test::AtLeast ? " >= ?" : " <= ?");
    }
    if (term.test == Term::Test::Contains) {
        values.emplace_back('%' + likePatternOf(term.text, false) + '%');
        // Spelt out, so that the planner joins the index of trigrams with that of the rows which it lacks.
        return "(search_text LIKE ? AND (is_indexed OR NOT is_indexed))";
    }
    if (const auto integer = parseInteger(term.text); integer && field.type == SearchField::Type::Integer) {
        values.emplace_back(*integer);
        return column + " = ?";
    }

    const bool isPath = term.field == queryField("path") || term.field == queryField("project");
    const bool isInKeys = field.column == SearchField::inEffects || field.column == SearchField::inTags;
    const std::string value =
        (isInKeys ? "key" : "lower(CAST(" + column + " AS text))") + (isPath ? " || '/'" : "");
    Strings tests;
    for (const std::string &pattern :
         isPath ? pathPatternsOf(term) : Strings{likePatternOf(term.text, term.test == Term::Test::Fits)}) {
        values.emplace_back((isInKeys ? std::string(field.name) + ':' : "") + pattern);
        tests.push_back(value + " LIKE ?");
    }
    return isInKeys ? "EXISTS (SELECT FROM unnest(search_keys) AS key WHERE " + joined(tests, " OR ") + ')'
                    : '(' + joined(tests, " OR ") + ')';
}

} // namespace

std::string postgresConditionOf(const Query &query, SqlValues &values)
{
    Strings clauses{query.mentionsKind() ? "TRUE" : "kind = 'call'"};
    for (const Query::Clause &clause : query.clauses) {
        Strings terms;
        for (const Term &term : clause) {
            // Admin entries have a partition of their own.
            const bool isAdmin = term.test == Term::Test::Equals && term.field == queryField("kind")
                                 && term.text == nameOf(Kind::Admin);
            const std::string sql = isAdmin ? "received = 0" : postgresTermOf(term, values);
            // IS NOT TRUE, so that a row with no value counts as not matching the term.
            terms.push_back(term.negated ? '(' + sql + ") IS NOT TRUE" : sql);
        }
        clauses.push_back('(' + joined(terms, " OR ") + ')');
    }
    return joined(clauses, " AND ");
}

} // namespace tw
