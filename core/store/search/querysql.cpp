#include "core/store/search/querysql.h"

#include "core/store/search/effectsql.h"
#include "core/store/search/textmatch.h"

#include <QAnyStringView>

namespace tw {
namespace {

std::string fieldSql(const Term &term, const Database &database)
{
    const SearchField &field = infoOf(term.field);
    const std::string isPattern = term.test == Term::Test::Fits ? "1" : "0";
    const auto matching = [&](std::string_view value) {
        return (term.test == Term::Test::Fits ? "fits_folded(?, " : "equals_folded(?, ") + std::string(value)
               + ')';
    };
    if (field.column == SearchField::inEffects)
        return "has_effect(?, '" + std::string(field.name) + "', " + isPattern + ", "
               + effectColumns(database) + ')';
    if (field.column == SearchField::inTags)
        return "EXISTS (SELECT 1 FROM (SELECT value FROM json_each(iif(json_valid(caller_tags), caller_tags, "
               "NULL)) "
               "UNION ALL SELECT value FROM json_each(iif(json_valid(target_tags), target_tags, NULL))) "
               "WHERE "
               + matching("value") + ')';
    if (term.field == queryField("project"))
        return "fits_path(?, " + isPattern + ", cwd)";
    return term.field == queryField("id") && term.test == Term::Test::Equals
               ? "id = ?"
               : matching(database.columnOrNull(field.column));
}

std::string termSql(const Term &term, const Database &database, SqlValues &values)
{
    const std::string column(infoOf(term.field).column);
    const bool isBound = term.test == Term::Test::AtLeast || term.test == Term::Test::AtMost;
    values.push_back(isBound ? SqlValue(term.bound) : SqlValue(term.text));

    std::string sql = "has_text(?, function, error, input, result)";
    if (isBound)
        sql = '+' + column + (term.test == Term::Test::AtLeast ? " >= ?" : " <= ?");
    else if (term.test != Term::Test::Contains)
        sql = fieldSql(term, database);
    // IS NOT TRUE, so that a row with no value counts as not matching the term.
    return term.negated ? '(' + sql + ") IS NOT TRUE" : sql;
}

bool hasText(const Query::Clause &clause)
{
    return std::ranges::find(clause, Term::Test::Contains, &Term::test) != clause.end();
}

} // namespace

SqlCondition toSql(const Query &query, const Database &database)
{
    SqlCondition condition;
    condition.onlyAdmin = std::ranges::any_of(query.clauses, [](const Query::Clause &clause) {
        const Term &term = clause.front();
        return clause.size() == 1 && term.field == queryField("kind") && !term.negated
               && term.text == nameOf(Kind::Admin);
    });
    condition.sql = condition.onlyAdmin ? "kind = 'admin'" : query.mentionsKind() ? "TRUE" : "kind = 'call'";

    // SQLite tests in the order written, and a field is cheaper than text.
    std::vector<Query::Clause> clauses = query.clauses;
    std::ranges::stable_sort(clauses, {}, hasText);
    for (const Query::Clause &clause : clauses) {
        if (const Term &term = clause.front();
            clause.size() == 1 && !term.negated && term.field == queryField("since"))
            condition.times = condition.times & TimeSpan{.first = fromMilliseconds(term.bound)};
        else if (clause.size() == 1 && !term.negated && term.field == queryField("until"))
            condition.times = condition.times & TimeSpan{.last = fromMilliseconds(term.bound)};
        Strings terms;
        for (const Term &term : clause)
            terms.push_back(termSql(term, database, condition.values));
        condition.sql += " AND (" + joined(terms, " OR ") + ')';
    }
    return condition;
}

void defineQueryFunctions(Database &database)
{
    defineEffectFunctions(database);
    database.define("has_text", [](const SqlArguments &arguments) {
        const std::string_view needle = arguments.text(0);
        for (std::size_t field = 1; field <= 4; ++field) {
            if (containsFolded(arguments.text(field), field >= 3, needle))
                return true;
        }
        return false;
    });
    database.define("equals_folded", [](const SqlArguments &arguments) {
        return QAnyStringView::compare(arguments.text(0), arguments.text(1), Qt::CaseInsensitive) == 0;
    });
    database.define("fits_folded", [](const SqlArguments &arguments) {
        return !arguments.isNull(1) && matchesWildcard(arguments.text(0), foldCase(arguments.text(1)));
    });
}

} // namespace tw
