#pragma once

#include "core/base/result.h"
#include "core/json/write.h"

#include <memory>

namespace tw {

/// Somebody else's config file, edited in its text so that its layout and comments stay.
class ConfigText {
public:
    /// Keys, and for an item of a list its index.
    using Path = std::vector<std::variant<std::string, std::size_t>>;

    virtual ~ConfigText() = default;

    const std::string &text() const { return m_text; }
    virtual Result<json::Value> value() const = 0;

    /// Adds the item to the list under these keys, making the list and its parents as needed.
    virtual Result<> append(const Strings &keys, const json::Value &item) = 0;
    /// Adds a member at the top level.
    virtual Result<> add(const json::Member &member) = 0;
    virtual Result<> remove(const Path &path) = 0;
    /// Gives a member of the table under these keys a text or a list of texts. If it is new, it goes after
    /// `sibling`, which is there.
    virtual Result<> set(const Strings &keys, const json::Member &member, const std::string &sibling) = 0;

protected:
    explicit ConfigText(std::string text)
        : m_text(std::move(text))
    {
    }

    std::string &editable() { return m_text; }

    /// With the line ends that the file uses, and `indent` after each.
    std::string inFileStyle(std::string_view lines, std::string_view indent) const
    {
        const std::string lineEnd = m_text.find("\r\n") == std::string::npos ? "\n" : "\r\n";
        return joined(splitLines(lines), lineEnd + std::string(indent));
    }

    /// A text, or a list of texts on one line, in a form that JSON, TOML and YAML all read.
    static std::string oneLine(const json::Value &value)
    {
        Strings items;
        std::ranges::transform(value.items(), std::back_inserter(items), json::write);
        return value.isArray() ? '[' + joined(items, ", ") + ']' : json::write(value);
    }

    /// The white space at the start of the line that has this place.
    std::string indentAt(std::size_t at) const
    {
        const std::size_t lineStart = m_text.rfind('\n', at) + 1;
        return m_text.substr(lineStart, m_text.find_first_not_of(" \t", lineStart) - lineStart);
    }

    /// Replaces a value in brackets or quotes. A list that had a line for each item stays so.
    void replaceValue(std::size_t begin, std::size_t end, const json::Value &value)
    {
        std::string written = oneLine(value);
        if (const std::size_t lineEnd = m_text.find('\n', begin); lineEnd < end && !value.items().empty()) {
            Strings lines;
            for (const json::Value &item : value.items())
                lines.push_back(indentAt(lineEnd) + json::write(item));
            written = inFileStyle("[\n" + joined(lines, ",\n") + '\n' + indentAt(begin) + ']', "");
        }
        m_text.replace(begin, end - begin, written);
    }

private:
    std::string m_text;
};

enum class Comments { Refused, Allowed };
std::unique_ptr<ConfigText> jsonConfigText(std::string text, Comments comments);
/// It edits block style only, which is what people and Hermes write.
std::unique_ptr<ConfigText> yamlConfigText(std::string text);
/// It adds and removes only whole tables at the top level.
std::unique_ptr<ConfigText> tomlConfigText(std::string text);

} // namespace tw
