#pragma once

#include "core/base/result.h"
#include "core/json/value.h"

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

private:
    std::string m_text;
};

enum class Comments { Refused, Allowed };
std::unique_ptr<ConfigText> jsonConfigText(std::string text, Comments comments);
/// It edits block style only, which is what people and Hermes write.
std::unique_ptr<ConfigText> yamlConfigText(std::string text);
/// It adds and removes whole tables at the top level.
std::unique_ptr<ConfigText> tomlConfigText(std::string text);

} // namespace tw
