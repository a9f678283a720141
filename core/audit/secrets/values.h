#pragma once

#include "core/audit/secrets/scanning.h"

// Where a value ends, given the syntax around it.

namespace tw::secrets {

/// A quote character and the backslashes before it, which tell how deep in other strings it is.
struct Quote {
    char character = 0;
    std::size_t backslashes = 0;

    bool operator==(const Quote &) const = default;
};

/// The quotes that are open at a place on a line.
class OpenQuotes {
public:
    /// Only moves forward, so that a whole text costs one reading.
    void advance(std::string_view text, std::size_t to);

    bool any() const { return m_count > 0; }
    bool has(Quote quote) const;
    /// Where the innermost closes, or else the line ends.
    std::size_t endOfInnermost(std::string_view text, std::size_t at) const;

private:
    std::array<Quote, 4> m_quotes{};
    std::size_t m_count = 0;
    std::size_t m_at = 0;
};

enum class Ending {
    Quoted, ///< At its closing quote.
    Bare, ///< At a blank, an operator, a separator or the quote that it is inside.
    Line, ///< Like Bare, but it may have several words and must be the last thing on its line.
    Field, ///< At the semicolon or brace of a connection string.
    Element, ///< At an XML tag.
    Block, ///< A YAML block scalar, at the first line with less indentation.
    Cookies, ///< After the last `name=value` of a list.
    FirstCookie, ///< Only the value of the first pair; the others are its attributes.
};

struct Value {
    Span span; ///< Empty if no such value starts there.
    bool mayBeCode = false; ///< What stands around it would also fit an expression.
};

Value readValue(std::string_view text, std::size_t at, Ending ending, const OpenQuotes &quotes);

/// Past a quote and its backslashes. It stays where it is if there is none.
std::size_t skipQuote(std::string_view text, std::size_t at);

} // namespace tw::secrets
