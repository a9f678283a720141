#include "core/agents/setup/configtext.h"
#include "core/base/unicode.h"
#include "core/json/write.h"
#include "core/json/yaml.h"

namespace tw {
namespace {

/// A key or a list item, with the lines below it. Comments and blank lines after it are no part of it.
struct Block {
    std::size_t begin = 0;
    std::size_t end = 0; ///< After the line end of its last line.
    std::size_t indent = 0;
    std::string_view head; ///< Its first line, trimmed.

    bool isItem() const { return head == "-" || head.starts_with("- "); }

    bool hasKey(const std::string &key) const
    {
        return head.starts_with(key + ':') || head.starts_with('"' + key + "\":")
               || head.starts_with('\'' + key + "':");
    }

    /// What follows the key on its line, without a comment.
    std::string_view inlineValue() const
    {
        const std::string_view rest = head.substr(head.find(':') + 1);
        return trimmed(rest.substr(0, rest.find(" #")));
    }
};

std::vector<Block> blocksIn(std::string_view text, std::size_t begin, std::size_t end)
{
    std::vector<Block> blocks;
    for (std::size_t at = begin; at < end;) {
        const std::size_t next = std::min(text.find('\n', at), end - 1) + 1;
        const std::string_view line = text.substr(at, next - at);
        const Block block{std::exchange(at, next), next, line.find_first_not_of(' '), trimmed(line)};
        if (block.head.empty() || block.head.starts_with('#') || isOneOf(block.head, {"---", "..."}))
            continue;
        // A list may stand at the same depth as its key.
        if (!blocks.empty()
            && (block.indent > blocks.back().indent || (block.isItem() && !blocks.back().isItem())))
            blocks.back().end = next;
        else
            blocks.push_back(block);
    }
    return blocks;
}

class YamlConfigText : public ConfigText {
public:
    explicit YamlConfigText(std::string contents)
        : ConfigText(std::move(contents))
    {
    }

    Result<json::Value> value() const override
    {
        TW_ASSIGN(const json::Value document, json::parseYaml(text()));
        return document.isNull() ? json::Object() : document;
    }

    Result<> append(const Strings &keys, const json::Value &item) override
    {
        std::vector<Block> siblings = topLevel();
        std::size_t at = siblings.empty() ? text().size() : siblings.back().end;
        std::size_t indent = 0;
        auto key = keys.begin();
        for (; key != keys.end(); ++key) {
            const auto found =
                std::ranges::find_if(siblings, [&](const Block &block) { return block.hasKey(*key); });
            if (found == siblings.end())
                break;
            const Block holder = *found;
            if (const std::string_view given = holder.inlineValue(); !given.empty()) {
                if (!isOneOf(given, {"{}", "[]", "null", "~"}))
                    return notBlockStyle(*key);
                editable().erase(given.data() - text().data() - 1, given.size() + 1);
                return append(keys, item);
            }
            siblings = childrenOf(holder);
            at = holder.end;
            indent = siblings.empty() ? holder.indent + 2 : siblings.front().indent;
        }

        std::string lines;
        for (; key != keys.end(); ++key, indent += 2)
            lines.append(indent, ' ').append(*key).append(":\n");
        for (std::string_view lead = "- "; const json::Member &member : item.members())
            lines.append(indent, ' ')
                .append(std::exchange(lead, "  "))
                .append(member.key + ": " + json::write(member.value) + '\n');
        const bool startsLine = at == 0 || text()[at - 1] == '\n';
        editable().insert(at, inFileStyle(startsLine ? lines + '\n' : '\n' + lines, ""));
        return {};
    }

    Result<> add(const json::Member &member) override
    {
        editable() += inFileStyle('\n' + member.key + ": " + json::write(member.value), "");
        return {};
    }

    Result<> remove(const Path &path) override
    {
        std::vector<Block> siblings = topLevel();
        Block gone;
        for (const auto &step : path) {
            const auto *key = std::get_if<std::string>(&step);
            const std::size_t index =
                key ? std::ranges::find_if(siblings, [&](const Block &block) { return block.hasKey(*key); })
                          - siblings.begin()
                    : std::get<std::size_t>(step);
            if (index >= siblings.size())
                return notBlockStyle(std::get<std::string>(path.front()));
            gone = siblings[index];
            siblings = childrenOf(gone);
        }
        // Without a line end of its own, it takes the one before it along.
        const bool endsFile = text()[gone.end - 1] != '\n' && gone.begin > 0;
        const std::size_t from = gone.begin
                                 - (!endsFile                                        ? 0
                                    : text().compare(gone.begin - 2, 2, "\r\n") == 0 ? 2
                                                                                     : 1);
        editable().erase(from, gone.end - from);
        return {};
    }

    Result<> set(const Strings &keys, const json::Member &member, const std::string &sibling) override
    {
        std::vector<Block> siblings = topLevel();
        const auto named = [&](const std::string &key) {
            return std::ranges::find_if(siblings, [&](const Block &block) { return block.hasKey(key); });
        };
        for (const std::string &key : keys) {
            if (named(key) == siblings.end())
                return notBlockStyle(keys.front());
            siblings = childrenOf(*named(key));
        }
        const bool isNew = named(member.key) == siblings.end();
        const auto block = named(isNew ? sibling : member.key);
        if (block == siblings.end())
            return notBlockStyle(keys.back());
        const std::size_t end = text().find_last_not_of("\r\n", block->end - 1) + 1;
        const std::size_t begin = isNew ? end : block->begin;
        const std::string line = std::string(block->indent, ' ') + member.key + ": " + oneLine(member.value);
        editable().replace(begin, end - begin, isNew ? inFileStyle('\n' + line, "") : line);
        return {};
    }

private:
    static tl::unexpected<Error> notBlockStyle(const std::string &key)
    {
        return invalid(quote(key) + " is not written as an indented block, so it cannot be edited safely");
    }

    std::vector<Block> topLevel() const
    {
        return blocksIn(text(), sizeOfByteOrderMark(text()), text().size());
    }

    std::vector<Block> childrenOf(const Block &holder) const
    {
        return blocksIn(text(), std::min(text().find('\n', holder.begin), holder.end - 1) + 1, holder.end);
    }
};

} // namespace

std::unique_ptr<ConfigText> yamlConfigText(std::string text)
{
    return std::make_unique<YamlConfigText>(std::move(text));
}

} // namespace tw
