#include "core/agents/codex/codecells.h"

#include "core/json/parse.h"

#include <algorithm>
#include <map>

namespace tw {
namespace {

class CellReader {
public:
    explicit CellReader(std::string_view source)
        : m_rest(source)
    {
    }

    std::vector<CellCall> read()
    {
        std::vector<CellCall> calls;
        while (skipBlanks(), !m_rest.empty()) {
            const std::string word(takeName());
            if (word == "tools" && take(".")) {
                const std::string tool(takeName());
                if (take("("))
                    calls.push_back({tool, readValue(0)});
            } else if (isOneOf(word, {"const", "let", "var"})) {
                const std::string name(takeName());
                if (take("=") && (seesQuote() || m_rest.starts_with('{')))
                    m_constants[name] = readValue(0);
            } else if (word.empty() && seesQuote()) {
                readString();
            } else if (word.empty()) {
                m_rest.remove_prefix(1);
            }
        }
        return calls;
    }

private:
    void skipTo(std::size_t at) { m_rest.remove_prefix(std::min(at, m_rest.size())); }
    void skipBlanks()
    {
        for (skipTo(m_rest.find_first_not_of(" \t\r\n")); m_rest.starts_with("//");
             skipTo(m_rest.find_first_not_of(" \t\r\n")))
            skipTo(m_rest.find('\n'));
    }
    bool take(std::string_view text)
    {
        skipBlanks();
        const bool found = m_rest.starts_with(text);
        skipTo(found ? text.size() : 0);
        skipBlanks();
        return found;
    }
    bool seesQuote() const { return m_rest.find_first_of("\"'`") == 0; }

    std::string_view takeName()
    {
        skipBlanks();
        const auto isInName = [](unsigned char c) { return std::isalnum(c) != 0 || c == '_' || c == '$'; };
        const std::string_view name(m_rest.begin(), std::ranges::find_if_not(m_rest, isInName));
        skipTo(name.size());
        return name;
    }

    /// Null for a template with a value in it.
    json::Value readString()
    {
        const char quote = m_rest.front();
        std::string asJson = "\"";
        bool isLiteral = true;
        std::size_t at = 1;
        for (; at < m_rest.size() && m_rest[at] != quote; ++at) {
            const bool isEscaped = m_rest[at] == '\\' && at + 1 < m_rest.size();
            const char c = m_rest[at += isEscaped ? 1 : 0];
            isLiteral &= isEscaped || quote != '`' || m_rest.substr(at, 2) != "${";
            if (c == '\n' || c == '\t' || c == '\r')
                asJson += isEscaped ? "" : c == '\n' ? "\\n" : c == '\t' ? "\\t" : "\\r";
            else if (c == '"' || (isEscaped && contains("\\bfnrtu", {&c, 1})))
                asJson += {'\\', c};
            else
                asJson += c;
        }
        skipTo(at + 1);
        return isLiteral ? json::parseStored(asJson + '"').value_or(json::Value()) : json::Value();
    }

    json::Value readValue(int depth)
    {
        constexpr int deepest = 16;
        json::Value value;
        if (seesQuote()) {
            value = readString();
        } else if (depth < deepest && take("{")) {
            value = readObject(depth);
        } else if (depth < deepest && take("[")) {
            json::Array items;
            for (bool hasMore = !take("]"); hasMore; hasMore = take(",") && !take("]"))
                items.push_back(readValue(depth + 1));
            take("]");
            value = std::move(items);
        } else {
            const std::string name(takeName());
            value =
                m_constants.contains(name) ? m_constants.at(name) : json::parse(name).value_or(json::Value());
        }
        // What goes on, as in `"ls " + folder`, is not known.
        skipTo(m_rest.find_first_not_of(" \t"));
        return m_rest.empty() || m_rest.find_first_of(",;)}]\r\n") == 0 ? value : json::Value();
    }

    json::Value readObject(int depth)
    {
        json::Object members;
        do {
            const std::string key(seesQuote() ? std::string(readString().text()) : std::string(takeName()));
            const json::Value value = take(":")                   ? readValue(depth + 1)
                                      : m_constants.contains(key) ? m_constants.at(key)
                                                                  : json::Value();
            if (!value.isNull() && std::ranges::count(members, key, &json::Member::key) == 0)
                members.push_back({key, value});
        } while (take(","));
        skipBlanks();
        skipTo(m_rest.starts_with('}') ? 1 : m_rest.find(')'));
        return members;
    }

    std::string_view m_rest;
    std::map<std::string, json::Value> m_constants;
};

} // namespace

std::vector<CellCall> callsInCell(std::string_view source)
{
    return CellReader(source).read();
}

} // namespace tw
