#include "core/agents/setup/configtext.h"
#include "core/json/toml.h"

namespace tw {
namespace {

class TomlConfigText : public ConfigText {
public:
    explicit TomlConfigText(std::string text)
        : ConfigText(std::move(text))
    {
    }

    Result<json::Value> value() const override { return json::parseToml(text()); }

    Result<> append(const Strings &keys, const json::Value &item) override
    {
        appendTable("[[" + joined(keys, ".") + "]]", item);
        return {};
    }

    Result<> add(const json::Member &member) override
    {
        appendTable('[' + member.key + ']', member.value);
        return {};
    }

    /// A path that ends before an index is of a list with only one item.
    Result<> remove(const Path &path) override
    {
        const std::string header =
            "[[hooks." + (path.size() > 1 ? std::get<std::string>(path[1]) + "]]" : "");
        const std::string lines = '\n' + text();
        std::size_t start = lines.find('\n' + header);
        for (std::size_t skipped = path.size() == 3 ? std::get<std::size_t>(path[2]) : 0;
             skipped > 0 && start != std::string::npos; --skipped)
            start = lines.find('\n' + header, start + 1);
        if (start == std::string::npos || path.size() > 3)
            return invalid("it is laid out in a way that cannot be edited safely");
        // It ends with the line of its handlers, and takes the empty line before it along.
        const std::size_t end =
            std::min(text().find('\n', text().find("\nhooks", start) + 1), text().size() - 1) + 1;
        start -= std::string_view(text()).substr(0, start).ends_with("\n\n") ? 1 : 0;
        editable().erase(start, end - start);
        return {};
    }

    Result<> set(const Strings &keys, const json::Member &member, const std::string &sibling) override
    {
        if (const auto present = json::tomlSpanOf(text(), keys, member.key)) {
            replaceValue(present->begin, present->end, member.value);
            return {};
        }
        const auto before = json::tomlSpanOf(text(), keys, sibling);
        if (!before)
            return invalid("it is laid out in a way that cannot be edited safely");
        const std::string pair = member.key + " = " + oneLine(member.value);
        if (before->isInInlineTable)
            editable().insert(before->end, ", " + pair);
        else
            editable().insert(std::min(text().find_first_of("\r\n", before->end), text().size()),
                              inFileStyle('\n' + pair, indentAt(before->begin)));
        return {};
    }

private:
    void appendTable(const std::string &header, const json::Value &table)
    {
        std::string lines = std::string(text().empty()           ? ""
                                        : text().ends_with('\n') ? "\n"
                                                                 : "\n\n")
                            + header + '\n';
        for (const json::Member &member : table.members())
            lines += member.key + " = " + json::writeInlineToml(member.value) + '\n';
        editable() += inFileStyle(lines + '\n', "");
    }
};

} // namespace

std::unique_ptr<ConfigText> tomlConfigText(std::string text)
{
    return std::make_unique<TomlConfigText>(std::move(text));
}

} // namespace tw
