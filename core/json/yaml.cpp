#include "core/json/yaml.h"

#include "core/json/parse.h"

#include <QUtf8StringView>

#include <yaml.h>

#include <deque>
#include <set>
#include <unordered_map>

namespace tw::json {
namespace {

Value typedScalar(const std::string &text)
{
    if (const std::string word = lowered(text); word == "true" || word == "false")
        return word == "true";
    std::string digits = text.starts_with('+') ? text.substr(1) : text;
    if (!digits.starts_with('_'))
        std::erase(digits, '_');
    if (const auto number = Number::parse(digits))
        return *number;
    return text;
}

/// Builds a Value straight from libyaml's events, so that no second tree is held.
class YamlReader {
public:
    /// `path` leads to the node whose line is wanted.
    YamlReader(const std::string &text, Scalars scalars, Strings path = {})
        : m_scalars(scalars)
        , m_path(std::move(path))
        , m_sizeLimit(std::max(minSizeLimit, 4 * std::ssize(text)))
    {
        yaml_parser_initialize(&m_parser);
        yaml_parser_set_input_string(&m_parser, reinterpret_cast<const yaml_char_t *>(text.data()),
                                     text.size());
    }
    ~YamlReader()
    {
        yaml_event_delete(&m_event);
        yaml_parser_delete(&m_parser);
    }
    Q_DISABLE_COPY_MOVE(YamlReader)

    Result<Value> readOnlyDocument()
    {
        Value only;
        while (m_event.type != YAML_STREAM_END_EVENT) {
            const bool startsDocument = m_event.type == YAML_DOCUMENT_START_EVENT;
            TW_TRY(advance());
            if (!startsDocument)
                continue;
            TW_ASSIGN(const Value document, readNode(0, true));
            if (!document.isNull() && !std::exchange(only, document).isNull())
                return invalid("the file holds several YAML documents; only one can be read");
        }
        return only;
    }

    /// Of the last node on the path that was reached, or of a syntax error.
    int foundLine() const { return m_foundLine; }

private:
    /// Aliases can make a small file stand for an enormous document.
    static constexpr std::int64_t minSizeLimit = 2'000'000;

    struct Anchored {
        Value value;
        std::int64_t size = 0;
        int height = 0; ///< How many levels it adds.
    };

    int line() const { return int(m_event.start_mark.line) + 1; }
    static std::string textOf(const yaml_char_t *text)
    {
        return text ? reinterpret_cast<const char *>(text) : "";
    }
    std::string scalarText() const
    {
        return {reinterpret_cast<const char *>(m_event.data.scalar.value), m_event.data.scalar.length};
    }
    static tl::unexpected<Error> errorAt(int line, const std::string &cause)
    {
        return invalid("line " + std::to_string(line) + ": " + cause);
    }
    static tl::unexpected<Error> tooLarge()
    {
        return fail(ErrorCode::TooLarge, "the YAML nests too deeply, or its aliases repeat too much");
    }

    Result<> advance()
    {
        yaml_event_delete(&m_event);
        if (yaml_parser_parse(&m_parser, &m_event) != 0)
            return {};
        m_foundLine = int(m_parser.problem_mark.line) + 1;
        const std::string cause = m_parser.problem ? m_parser.problem : "there is not enough memory";
        if (m_parser.error == YAML_READER_ERROR)
            return invalid("byte " + std::to_string(m_parser.problem_offset + 1)
                           + ": not valid YAML: " + cause);
        return errorAt(m_foundLine, "not valid YAML: " + cause);
    }

    /// From its first event, which is the current one, to its last.
    Result<Value> readNode(int depth, bool isOnPath)
    {
        m_deepest = std::max(m_deepest, depth);
        if (depth > maxDepth || ++m_size > m_sizeLimit)
            return tooLarge();
        if (m_event.type == YAML_ALIAS_EVENT)
            return readAlias(depth);
        const bool isScalar = m_event.type == YAML_SCALAR_EVENT;
        const bool isMapping = m_event.type == YAML_MAPPING_START_EVENT;
        const std::string anchor = textOf(isScalar    ? m_event.data.scalar.anchor
                                          : isMapping ? m_event.data.mapping_start.anchor
                                                      : m_event.data.sequence_start.anchor);
        // An alias to a node from inside it would never end.
        if (!anchor.empty())
            m_anchors[anchor] = {.height = maxDepth + 1};
        const std::int64_t sizeBefore = m_size;
        const int deepestBefore = std::exchange(m_deepest, depth);
        TW_ASSIGN(Value value, isScalar    ? readScalar()
                               : isMapping ? readMapping(depth, isOnPath)
                                           : readSequence(depth, isOnPath));
        if (!anchor.empty())
            m_anchors[anchor] = {value, m_size - sizeBefore, m_deepest - depth};
        m_deepest = std::max(m_deepest, deepestBefore);
        return value;
    }

    Result<Value> readAlias(int depth)
    {
        const std::string name = textOf(m_event.data.alias.anchor);
        const auto anchored = m_anchors.find(name);
        if (anchored == m_anchors.end())
            return errorAt(line(), "not valid YAML: there is no anchor " + quote(name));
        m_size += anchored->second.size;
        m_deepest = std::max(m_deepest, depth + anchored->second.height);
        if (m_deepest > maxDepth || m_size > m_sizeLimit)
            return tooLarge();
        return anchored->second.value;
    }

    Result<Value> readScalar()
    {
        const std::string text = scalarText();
        m_size += std::ssize(text);
        const bool isPlain = m_event.data.scalar.style == YAML_PLAIN_SCALAR_STYLE && !m_event.data.scalar.tag;
        if (isPlain && isOneOf(text, {"", "~", "null", "Null", "NULL"}))
            return Value();
        return isPlain && m_scalars == Scalars::Typed ? typedScalar(text) : Value(text);
    }

    /// Notes the current line if `step` is the next on the path.
    bool followsPath(int depth, const std::string &step)
    {
        const bool follows = depth < std::ssize(m_path) && m_path[depth] == step;
        m_foundLine = follows ? line() : m_foundLine;
        return follows;
    }

    Result<Value> readSequence(int depth, bool isOnPath)
    {
        std::deque<Value> items;
        for (;;) {
            TW_TRY(advance());
            if (m_event.type == YAML_SEQUENCE_END_EVENT)
                return SharedArray<Value>(std::move_iterator(items.begin()), items.size());
            TW_ASSIGN(Value item,
                      readNode(depth + 1, isOnPath && followsPath(depth, std::to_string(items.size()))));
            items.push_back(std::move(item));
        }
    }

    Result<Value> readMapping(int depth, bool isOnPath)
    {
        const int firstLine = line();
        Object members;
        Value merged = Array();
        std::set<std::string> keys;
        for (;;) {
            TW_TRY(advance());
            if (m_event.type == YAML_MAPPING_END_EVENT)
                break;
            const int keyLine = line();
            const std::string spelling = m_event.type == YAML_SCALAR_EVENT ? scalarText() : "";
            const bool follows = isOnPath && followsPath(depth, spelling);
            TW_ASSIGN(const Value keyNode, readNode(depth + 1, false));
            const std::string key = keyNode.isString() ? std::string(keyNode.text()) : spelling;
            TW_TRY(advance());
            TW_ASSIGN(Value value, readNode(depth + 1, follows));
            if (!keys.insert(key).second)
                return errorAt(keyLine, "duplicate key " + quote(key));
            if (key == "<<")
                merged = std::move(value);
            else
                members.push_back({key, std::move(value)});
        }
        for (const Value &source : merged.itemsOrSelf()) {
            if (!source.isObject())
                return errorAt(firstLine, "<< must name a mapping");
            for (const Member &member : source.members()) {
                if (keys.insert(member.key).second)
                    members.push_back(member);
            }
        }
        return members;
    }

    Scalars m_scalars;
    Strings m_path;
    int m_foundLine = 1;
    std::int64_t m_sizeLimit;
    std::int64_t m_size = 0; ///< Nodes and bytes of text so far, with aliases written out.
    int m_deepest = 0; ///< Within the node that is being read.
    std::unordered_map<std::string, Anchored> m_anchors;
    yaml_parser_t m_parser{};
    yaml_event_t m_event{};
};

} // namespace

int yamlLineOf(const std::string &text, const Strings &path)
{
    YamlReader reader(text, Scalars::AsText, path);
    std::ignore = reader.readOnlyDocument();
    return reader.foundLine();
}

Result<Value> parseYaml(const std::string &text, Scalars scalars)
{
    if (!QUtf8StringView(text).isValidUtf8())
        return invalid("the text is not UTF-8");
    return YamlReader(text, scalars).readOnlyDocument();
}

} // namespace tw::json
