#include "core/store/querysql.h"

#include "core/json/write.h"
#include "core/text/casefold.h"

namespace tw {
namespace {

std::string termSql(const Term &term, SqlValues &values)
{
    const std::string column(columnOf(term.field));
    const bool isBound = term.test == Term::Test::AtLeast || term.test == Term::Test::AtMost;
    values.push_back(isBound ? SqlValue(term.bound) : SqlValue(term.text));

    std::string sql = "has_text(?, function, error, input, result)";
    if (isBound)
        sql = '+' + column + (term.test == Term::Test::AtLeast ? " >= ?" : " <= ?");
    else if (term.test != Term::Test::Contains)
        sql = (term.test == Term::Test::Equals ? "equals_folded(?, " : "fits_folded(?, ") + column + ')';
    // IS NOT TRUE, so that a row with no value counts as not matching the term.
    return term.negated ? '(' + sql + ") IS NOT TRUE" : sql;
}

bool hasText(const Query::Clause &clause)
{
    return std::ranges::find(clause, Term::Test::Contains, &Term::test) != clause.end();
}

/// Whether the field's searchable text has the needle. Most fields answer that as they are stored.
bool containsFolded(std::string_view stored, bool isJson, std::string_view needle, std::string &folded)
{
    constexpr auto absent = std::string_view::npos;
    const auto isPlain = [](char c) { return c >= ' ' && c <= '~' && c != '"' && c != '\\'; };
    if (std::ranges::all_of(needle, isPlain)) {
        const std::size_t at = findIgnoringAsciiCase(stored, needle);
        // The "n" of "\n" is not a letter of the text, and nor are the digits of "\u001b".
        const std::size_t escapeReach = std::min<std::size_t>(at, 5);
        if (at != absent && (!isJson || !contains(stored.substr(at - escapeReach, escapeReach), "\\")))
            return true;
        // Only these two characters fold into ASCII: the Kelvin sign and the long s.
        const auto foldsTo = [&](std::string_view letter, std::string_view character) {
            return contains(needle, letter) && findIgnoringAsciiCase(stored, character) != absent;
        };
        if (at == absent && !foldsTo("k", "\u212A") && !foldsTo("s", "\u017F"))
            return false;
    }
    searchableTextInto(folded, stored, isJson);
    return findIgnoringAsciiCase(folded, needle) != absent;
}

} // namespace

std::string_view columnOf(QueryField field)
{
    constexpr std::array<std::string_view, EnumNames<QueryField>::names.size()> columns{
        "function", "caller", "subagent",  "target", "session", "skill",       "policy", "allowlist",
        "decision", "status", "exit_code", "source", "kind",    "duration_ms", "time",   "time"};
    return columns.at(std::size_t(field));
}

SqlCondition toSql(const Query &query)
{
    SqlCondition condition;
    condition.onlyAdmin = std::ranges::any_of(query.clauses, [](const Query::Clause &clause) {
        const Term &term = clause.front();
        return clause.size() == 1 && term.field == QueryField::Kind && !term.negated
               && term.text == nameOf(Kind::Admin);
    });
    condition.sql = condition.onlyAdmin    ? "kind = 'admin'"
                    : query.mentionsKind() ? "TRUE"
                                           : "kind <> 'admin'";

    // SQLite tests in the order written, and a field is cheaper than text.
    std::vector<Query::Clause> clauses = query.clauses;
    std::ranges::stable_sort(clauses, {}, hasText);
    for (const Query::Clause &clause : clauses) {
        if (const Term &term = clause.front();
            clause.size() == 1 && !term.negated && term.field == QueryField::Since)
            condition.times = condition.times & TimeSpan{.first = fromMilliseconds(term.bound)};
        else if (clause.size() == 1 && !term.negated && term.field == QueryField::Until)
            condition.times = condition.times & TimeSpan{.last = fromMilliseconds(term.bound)};
        Strings terms;
        for (const Term &term : clause)
            terms.push_back(termSql(term, condition.values));
        condition.sql += " AND (" + joined(terms, " OR ") + ')';
    }
    return condition;
}

void searchableTextInto(std::string &folded, std::string_view stored, bool isJson)
{
    if (!isJson)
        return foldCaseInto(folded, stored);
    json::unescapeInto(folded, stored);
    foldCaseInto(folded, folded);
}

void defineQueryFunctions(Database &database)
{
    database.define("has_text", [folded = std::string()](const SqlArguments &arguments) mutable {
        const std::string_view needle = arguments.text(0);
        for (std::size_t field = 1; field <= 4; ++field) {
            if (containsFolded(arguments.text(field), field >= 3, needle, folded))
                return true;
        }
        return false;
    });
    database.define("equals_folded", [folded = std::string()](const SqlArguments &arguments) mutable {
        foldCaseInto(folded, arguments.text(1));
        return folded == arguments.text(0);
    });
    database.define("fits_folded", [folded = std::string()](const SqlArguments &arguments) mutable {
        foldCaseInto(folded, arguments.text(1));
        return !arguments.isNull(1) && matchesWildcard(arguments.text(0), folded);
    });
}

} // namespace tw
