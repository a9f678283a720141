#include "core/effects/sql.h"

#include <algorithm>
#include <span>

namespace tw::effects {
namespace {

/// Words are in lower case. A string or a quoted name keeps its first quote, so that it is no keyword.
using SqlTokens = std::span<const std::string>;

bool isInSqlWord(unsigned char c)
{
    return std::isalnum(c) != 0 || c == '_' || c == '.' || c >= 0x80;
}

class SqlReader {
public:
    explicit SqlReader(std::string_view text)
        : m_text(text)
    {
    }

    SqlReading read()
    {
        while (!m_text.empty())
            readToken();
        endStatement();
        return std::move(m_reading);
    }

private:
    std::string_view take(std::size_t length)
    {
        const std::string_view taken = m_text.substr(0, length);
        m_text.remove_prefix(taken.size());
        return taken;
    }

    std::string_view takeThrough(std::string_view closer, std::size_t from)
    {
        return take(std::min(m_text.find(closer, from), m_text.size()) + closer.size());
    }

    void readToken()
    {
        const unsigned char c = m_text.front();
        if (std::isspace(c) != 0) {
            take(1);
        } else if (m_text.starts_with("--") || m_text.starts_with("# ")) {
            takeThrough("\n", 0);
        } else if (m_text.starts_with("/*")) {
            takeThrough("*/", 2);
        } else if (c == '\'' || c == '"' || c == '`') {
            // Only some servers take \' for a quote, but in the others no letter would follow a string.
            std::size_t end = m_text.find(char(c), 1);
            while (end < m_text.size() - 1 && m_text[end - 1] == '\\'
                   && std::isalpha(std::uint8_t(m_text[end + 1])) != 0)
                end = m_text.find(char(c), end + 1);
            const std::string_view quoted = take(std::min(end, m_text.size()) + 1);
            m_tokens.emplace_back(quoted.substr(0, std::max<std::size_t>(quoted.size() - 1, 1)));
        } else if ((c == '\\' || c == '.') && m_tokens.empty()) {
            readClientCommand(takeThrough("\n", 0));
        } else if (c == '$') {
            readDollarQuote();
        } else if (c == ';') {
            take(1);
            endStatement();
        } else {
            const auto length = std::size_t(std::ranges::find_if_not(m_text, isInSqlWord) - m_text.begin());
            m_tokens.push_back(lowered(take(std::max<std::size_t>(length, 1))));
        }
    }

    void readClientCommand(std::string_view line)
    {
        for (const std::string_view start : {"\\!", ".shell ", ".system "}) {
            if (line.starts_with(start))
                m_reading.shellLines.emplace_back(line.substr(start.size()));
        }
    }

    /// The body of a DO block runs now, while any other such text is data.
    void readDollarQuote()
    {
        const std::size_t end =
            std::find_if_not(m_text.begin() + 1, m_text.end(), isInSqlWord) - m_text.begin();
        const std::string_view tag = m_text.substr(0, end + 1);
        if (tag.size() < 2 || !tag.ends_with('$')) {
            m_tokens.emplace_back(take(end));
        } else if (m_isInBlock || (!m_tokens.empty() && m_tokens.front() == "do")) {
            take(tag.size());
            m_isInBlock = !m_isInBlock;
            endStatement();
        } else {
            takeThrough(tag, tag.size());
            m_tokens.emplace_back("'");
        }
    }

    void endStatement()
    {
        const Strings tokens = std::exchange(m_tokens, {});
        const auto has = [&](std::string_view word) { return std::ranges::count(tokens, word) > 0; };
        if (tokens.empty())
            return;
        const std::string &first = tokens.front();
        if (!m_isInBlock && isOneOf(first, {"begin", "start", "commit", "end"}))
            m_committed = isOneOf(first, {"begin", "start"}) ? m_reading.losses.size() : std::string::npos;
        else if (first == "rollback" && !has("to") && m_committed < m_reading.losses.size())
            m_reading.losses.resize(m_committed);
        // These wrap other statements. A trigger's or a grant's mention of DELETE runs nothing.
        const bool wraps =
            m_isInBlock || isOneOf(first, {"with", "use", "if"}) || (first == "explain" && has("analyze"));
        int mostInside = 50;
        for (std::size_t at = 0; at < (wraps ? tokens.size() : 1) && mostInside > 0; ++at) {
            if (isOneOf(tokens[at], {"drop", "truncate", "delete", "update", "alter"})
                && (at == 0 || !isOneOf(tokens[at - 1], {"on", "for", "do"}))) {
                judge(SqlTokens(tokens).subspan(at));
                --mostInside;
            }
        }
    }

    static std::string nameIn(SqlTokens tokens)
    {
        const auto name = std::ranges::find_if(tokens, [](const std::string &each) {
            return !isOneOf(each, {"if", "exists", "table", "from", "only", "by"});
        });
        return name == tokens.end() ? "" : shortened(name->substr(isInSqlWord(name->front()) ? 0 : 1), 100);
    }

    /// It has no WHERE or LIMIT of its own, or a WHERE that is always true.
    static bool touchesEveryRow(SqlTokens tokens)
    {
        int depth = 0;
        for (std::size_t at = 0; at < tokens.size() && depth >= 0; ++at) {
            depth += tokens[at] == "(" ? 1 : tokens[at] == ")" ? -1 : 0;
            if (depth == 0 && isOneOf(tokens[at], {"where", "limit", "join"})) {
                const SqlTokens rest = tokens.subspan(at + 1);
                const SqlTokens test(rest.begin(), std::ranges::find(rest, "returning"));
                return tokens[at] == "where"
                       && ((test.size() == 1 && isOneOf(test[0], {"true", "1"}))
                           || (test.size() == 3 && test[1] == "=" && test[0] == test[2]));
            }
        }
        return true;
    }

    void judge(SqlTokens tokens)
    {
        if (tokens.size() < 2)
            return;
        const std::string &verb = tokens[0];
        const SqlTokens rest = tokens.subspan(1);
        const auto dropsColumn = [](const std::string &a, const std::string &b) {
            return a == "drop"
                   && !isOneOf(b, {"constraint", "default", "not", "index", "key", "foreign", "primary",
                                   "check", "identity", "expression"});
        };
        // A question in English may start with one of these verbs too.
        const bool namesTable = rest.size() == 1 || isOneOf(rest[0], {"from", "table", "only"})
                                || isOneOf(rest[1], {",", "from", "where", "cascade", "restart"});
        Strings &losses = m_reading.losses;
        if (verb == "drop"
            && isOneOf(rest[0],
                       {"table", "database", "schema", "keyspace", "tablespace", "owned", "dataset"}))
            losses.push_back("drops the " + (rest[0] == "owned" ? "objects of" : rest[0]) + ' '
                             + nameIn(rest.subspan(1)));
        else if (namesTable && (verb == "truncate" || (verb == "delete" && touchesEveryRow(rest))))
            losses.push_back("deletes every row of " + nameIn(rest));
        else if (verb == "update" && std::ranges::count(rest, "set") > 0 && std::ranges::count(rest, "=") > 0
                 && touchesEveryRow(rest))
            losses.push_back("overwrites every row of " + nameIn(rest));
        else if (verb == "alter" && rest[0] == "table"
                 && std::ranges::adjacent_find(rest, dropsColumn) != rest.end())
            losses.push_back("drops a column or partition of " + nameIn(rest));
    }

    std::string_view m_text;
    Strings m_tokens;
    SqlReading m_reading;
    std::size_t m_committed = std::string::npos; ///< How many losses came before the open transaction.
    bool m_isInBlock = false;
};

} // namespace

SqlReading readSql(std::string_view text)
{
    return SqlReader(text).read();
}

} // namespace tw::effects
