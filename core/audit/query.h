#pragma once

#include "core/audit/entry.h"
#include "core/audit/searchfields.h"
#include "core/platform/clock.h"

namespace tw {

struct Term {
    enum class Test {
        Contains, ///< `text` is in the function, the arguments, the result or the error.
        Equals, ///< The field is `text`.
        Fits, ///< The field fits the wildcard pattern `text`.
        AtLeast, ///< The field is `bound` or more.
        AtMost,
    };

    Test test = Test::Contains;
    QueryField field = queryField("tool"); ///< Not used by Contains.
    std::string text; ///< Case-folded.
    std::int64_t bound = 0;
    bool negated = false;
};

/// A search of the audit trail: every clause must hold, and a clause holds when one of its terms does.
struct Query {
    using Clause = std::vector<Term>;
    std::vector<Clause> clauses;
    std::string hint; ///< For whoever typed it, if a word looks like a slip.

    static Query ofAllKinds() { return {{{{Term::Test::Fits, queryField("kind"), "*"}}}}; }
    static Query within(const TimeSpan &period);
    /// Adds the clause that a field has this value.
    Query &require(QueryField field, std::string_view value);

    /// Only calls match unless the query speaks of `kind:`.
    bool mentionsKind() const;
    /// The words and phrases that make a row match, for highlighting.
    Strings soughtTexts() const;
};

/// Ages such as `2d` count back from `reference`.
Result<Query> parseQuery(std::string_view text, Timestamp reference = now());

/// An age, a date (its local start) or a time, as `since:` takes it.
Result<Timestamp> parseMoment(std::string_view text, Timestamp reference = now());

/// `tool:Bash`, quoted where the value needs it.
std::string fieldTerm(QueryField field, std::string_view value);
std::string phraseTerm(std::string_view text);
/// Phrases for the first few values in a call's arguments, which the call itself matches.
std::string argumentTerms(const json::Value &input);
/// The query text with its `since:` and `until:` terms replaced.
std::string withTimeRange(std::string_view text, Timestamp since, Timestamp until);

} // namespace tw
