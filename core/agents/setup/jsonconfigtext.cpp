#include "core/agents/setup/configtext.h"
#include "core/json/document.h"
#include "core/json/parse.h"
#include "core/json/write.h"

#include <span>

namespace tw {
namespace {

constexpr std::string_view jsonSpace = " \t\r\n";

/// Where a value stands in a text that is known to be valid.
struct Span {
    std::size_t start = 0; ///< Of its key, if it has one.
    std::size_t begin = 0;
    std::size_t end = 0;
    std::string key;
    std::vector<Span> children;

    static Span at(std::string_view text, std::size_t from, bool hasKey)
    {
        Span span{from, from};
        if (hasKey) {
            const std::size_t keyEnd = json::endOfString(text, from);
            span.key = json::parseStored(text.substr(from, keyEnd - from))->text();
            span.begin = text.find_first_not_of(jsonSpace, text.find(':', keyEnd) + 1);
        }
        const char first = text[span.begin];
        if (first != '{' && first != '[') {
            span.end = first == '"' ? json::endOfString(text, span.begin)
                                    : text.find_first_of(" \t\r\n,]}", span.begin);
            return span;
        }
        std::size_t next = span.begin + 1;
        while (next = text.find_first_not_of(" \t\r\n,", next), text[next] != '}' && text[next] != ']')
            next = span.children.emplace_back(at(text, next, first == '{')).end;
        span.end = next + 1;
        return span;
    }

    const Span *child(const ConfigText::Path::value_type &step) const
    {
        if (const auto *index = std::get_if<std::size_t>(&step))
            return *index < children.size() ? &children[*index] : nullptr;
        const auto found = std::ranges::find(children, std::get<std::string>(step), &Span::key);
        return found == children.end() ? nullptr : &*found;
    }
};

class JsonConfigText : public ConfigText {
public:
    JsonConfigText(std::string contents, Comments comments)
        : ConfigText(trimmed(contents).empty() ? "{}\n" : std::move(contents))
        , m_comments(comments)
    {
    }

    Result<json::Value> value() const override { return json::parse(bare()); }

    Result<> append(const Strings &keys, const json::Value &item) override
    {
        const Span whole = root();
        const Span *holder = &whole;
        std::size_t depth = 0;
        while (depth < keys.size() && holder->child(keys[depth])
               && text()[holder->child(keys[depth])->begin] != 'n')
            holder = holder->child(keys[depth++]);
        if (text()[holder->begin] != (depth == keys.size() ? '[' : '{'))
            return invalid(quote(holder->key) + " is not " + (depth == keys.size() ? "a list" : "an object"));
        if (depth < keys.size() && holder->child(keys[depth])) {
            const Span &null = *holder->child(keys[depth]);
            editable().replace(null.begin, null.end - null.begin, depth + 1 == keys.size() ? "[]" : "{}");
            return append(keys, item);
        }

        json::Value wrapped = depth == keys.size() ? item : json::Array(1, item);
        for (std::size_t level = keys.size(); level > depth + 1; --level)
            wrapped = json::Object{{keys[level - 1], wrapped}};
        insert(whole, *holder, depth == keys.size() ? "" : json::write(keys[depth]) + ": ", wrapped);
        return {};
    }

    Result<> add(const json::Member &member) override
    {
        const Span whole = root();
        insert(whole, whole, json::write(member.key) + ": ", member.value);
        return {};
    }

    Result<> remove(const Path &path) override
    {
        const std::string plain = bare();
        const Span whole = root();
        const Span *holder = &whole;
        for (const auto &step : std::span(path).first(path.size() - 1))
            holder = holder->child(step);
        const Span &gone = *holder->child(path.back());

        // Comments are not white space here, so they stay.
        const bool isLast = &gone == &holder->children.back();
        const std::size_t from = text().find_last_not_of(jsonSpace, gone.start - 1) + 1;
        const bool followsComment = plain[from - 1] == ' ';
        const std::size_t to = holder->children.size() == 1 && !followsComment
                                   ? text().find_first_not_of(jsonSpace, gone.end)
                                   : gone.end;
        if (!isLast)
            editable().erase(plain.find(',', gone.end), 1);
        editable().erase(followsComment ? gone.start : from, to - (followsComment ? gone.start : from));
        if (isLast && holder->children.size() > 1)
            editable().erase(plain.rfind(',', gone.start), 1);
        return {};
    }

    Result<> set(const Strings &keys, const json::Member &member, const std::string &) override
    {
        const Span whole = root();
        const Span *holder = &whole;
        for (const std::string &key : keys)
            holder = holder->child(key);
        if (const Span *present = holder->child(member.key))
            replaceValue(present->begin, present->end, member.value);
        else
            insert(whole, *holder, json::write(member.key) + ": ", member.value);
        return {};
    }

private:
    std::string bare() const
    {
        return m_comments == Comments::Allowed ? json::withoutComments(text()) : text();
    }

    Span root() const
    {
        const std::string plain = bare();
        return Span::at(plain, plain.find('{'), false);
    }

    void insert(const Span &whole, const Span &holder, const std::string &label, const json::Value &value)
    {
        const bool isEmpty = holder.children.empty();
        const std::size_t at = isEmpty ? holder.begin + 1 : holder.children.back().end;
        const bool isOneLine = text().find('\n', holder.begin) >= holder.end;
        if (isOneLine && !isEmpty) {
            editable().insert(at, ", " + label + json::write(value));
            return;
        }

        std::string unit = whole.children.empty() ? "" : indentAt(whole.children.front().start);
        unit = unit.empty() ? "  " : unit;
        const std::string pretty = label + json::writeIndented(value);
        std::string lines = isEmpty ? "\n" : ",\n";
        for (const std::string_view line : splitLines(pretty)) {
            const std::size_t depth = line.find_first_not_of(' ');
            lines.append(joined(Strings(depth / 2, unit), "")).append(line.substr(depth)).append("\n");
        }
        const std::string outer = indentAt(holder.begin);
        editable().insert(at,
                          inFileStyle(lines, isEmpty ? outer + unit : indentAt(holder.children.back().start))
                              + (isOneLine ? inFileStyle("\n\n", outer) : ""));
    }

    Comments m_comments;
};

} // namespace

std::unique_ptr<ConfigText> jsonConfigText(std::string text, Comments comments)
{
    return std::make_unique<JsonConfigText>(std::move(text), comments);
}

} // namespace tw
