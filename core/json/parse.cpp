#include "core/json/parse.h"

#include "core/base/unicode.h"

#include <simdjson.h>

#include <algorithm>
#include <charconv>
#include <deque>
#include <unordered_map>

namespace tw::json {
namespace {

namespace ondemand = simdjson::ondemand;

/// The UTF-16 unit of a `\uXXXX` at the start of the text, or 0.
unsigned escapedUnit(std::string_view text)
{
    unsigned unit = 0;
    if (text.size() < 6 || !text.starts_with("\\u"))
        return 0;
    return std::from_chars(text.data() + 2, text.data() + 6, unit, 16).ptr == text.data() + 6 ? unit : 0;
}

/// JavaScript agents cut strings inside a surrogate pair, and simdjson refuses the half that is left.
void replaceLoneSurrogates(std::string &text)
{
    for (std::size_t at = text.find('\\'); at != std::string::npos; at = text.find('\\', at + 2)) {
        const std::string_view rest = std::string_view(text).substr(at);
        const unsigned unit = escapedUnit(rest);
        if (QChar::isHighSurrogate(unit) && QChar::isLowSurrogate(escapedUnit(rest.substr(6))))
            at += 6;
        else if (QChar::isSurrogate(unit))
            text.replace(at + 2, 4, "fffd");
    }
}

Error outOfMemory()
{
    return {ErrorCode::TooLarge, "there is not enough memory to read it", {}};
}

/// Copies a simdjson document into a Value. Visiting every token is what validates it.
class TreeBuilder {
public:
    explicit TreeBuilder(ParseOptions options)
        : m_options(options)
    {
    }

    bool read(ondemand::value source, Value &target, int depth)
    {
        ondemand::json_type type{};
        if (!ok(source.type().get(type)))
            return false;
        if (type == ondemand::json_type::string) {
            std::string_view text;
            if (!ok(source.get_string().get(text)))
                return false;
            target = text;
            return true;
        }
        if (type != ondemand::json_type::array && type != ondemand::json_type::object)
            return readAtom(source.raw_json_token(), target);
        if (depth > 0 && m_options.topLevelOnly)
            return true;
        if (depth >= m_options.depthLimit) {
            return refuse("nested deeper than the limit of " + std::to_string(maxDepth) + " levels",
                          ErrorCode::TooLarge);
        }
        return type == ondemand::json_type::array ? readArray(source, target, depth + 1)
                                                  : readObject(source, target, depth + 1);
    }

    bool ok(simdjson::error_code code) { return code == simdjson::SUCCESS || refuse(code); }

    bool refuse(simdjson::error_code code)
    {
        switch (code) {
        case simdjson::MEMALLOC:
            return refuse(outOfMemory().message, ErrorCode::TooLarge);
        case simdjson::UTF8_ERROR:
            return refuse("the text is not UTF-8");
        case simdjson::UNCLOSED_STRING:
            return refuse("not valid JSON: a string is not closed");
        case simdjson::UNESCAPED_CHARS:
            return refuse("not valid JSON: a string is not closed, or holds a raw line break or tab");
        case simdjson::STRING_ERROR:
            return refuse("not valid JSON: a string has a bad \\ escape");
        default:
            return refuse("not valid JSON: a comma, colon, quote or bracket is missing or out of place");
        }
    }

    bool refuse(std::string cause, ErrorCode code = ErrorCode::Invalid)
    {
        m_error = {code, std::move(cause), {}};
        return false;
    }

    const Error &error() const { return m_error; }

private:
    bool readAtom(std::string_view token, Value &target)
    {
        token = token.substr(0, token.find_last_not_of(" \t\r\n") + 1);
        if (token == "true" || token == "false")
            target = token == "true";
        else if (const auto number = Number::parse(token))
            target = *number;
        else if (token != "null")
            return refuse("not valid JSON: " + quote(shortened(token, 24)) + " is not a value");
        return true;
    }

    bool readArray(ondemand::value source, Value &target, int depth)
    {
        ondemand::array array;
        if (!ok(source.get_array().get(array)))
            return false;
        const std::size_t start = m_items.size();
        for (auto item : array) {
            if (!ok(item.error()) || !read(item.value_unsafe(), m_items.emplace_back(), depth))
                return false;
        }
        target = takeFrom(m_items, start);
        return true;
    }

    bool readObject(ondemand::value source, Value &target, int depth)
    {
        ondemand::object object;
        if (!ok(source.get_object().get(object)))
            return false;
        // Comparing a few keys beats hashing them; a wide object needs the map to stay linear.
        constexpr std::size_t narrow = 32;
        std::unordered_map<std::string_view, std::size_t> laterKeys;
        const std::size_t start = m_members.size();
        for (auto field : object) {
            std::string_view key;
            if (!ok(field.unescaped_key().get(key)))
                return false;
            const std::size_t count = m_members.size() - start;
            std::size_t place = 0;
            while (place < std::min(count, narrow) && m_members[start + place].key != key)
                ++place;
            if (place == narrow)
                place = laterKeys.try_emplace(key, count).first->second;

            if (place == count)
                m_members.emplace_back().key = key;
            else if (m_options.forgiving)
                m_members[start + place].value = {};
            else
                return refuse("duplicate key " + quote(key));
            if (!read(field.value_unsafe().value(), m_members[start + place].value, depth))
                return false;
        }
        target = takeFrom(m_members, start);
        return true;
    }

    template<class T>
    static SharedArray<T> takeFrom(std::deque<T> &stack, std::size_t start)
    {
        SharedArray<T> taken(std::move_iterator(stack.begin() + std::ptrdiff_t(start)), stack.size() - start);
        stack.resize(start);
        return taken;
    }

    ParseOptions m_options;
    Error m_error;
    // The elements of the lists and objects that are still open. A vector would hold them twice as it grew.
    std::deque<Value> m_items;
    std::deque<Member> m_members;
};

/// simdjson treats a scalar at the root apart, so the text is read as the only item of an array.
bool readWrapped(TreeBuilder &builder, ondemand::document &document, Value &value)
{
    ondemand::array wrapper;
    if (!builder.ok(document.get_array().get(wrapper)))
        return false;
    int count = 0;
    for (auto item : wrapper) {
        if (!builder.ok(item.error()))
            return false;
        if (++count > 1)
            break;
        if (!builder.read(item.value_unsafe(), value, 0))
            return false;
    }
    const bool atEnd = document.current_location().error() == simdjson::OUT_OF_BOUNDS;
    return (count == 1 && atEnd) || builder.refuse("not valid JSON: there is more text after the value");
}

} // namespace

Result<Value> parse(std::string_view text, ParseOptions options)
try {
    text.remove_prefix(sizeOfByteOrderMark(text));
    if (text.find_first_not_of(" \t\r\n") == std::string_view::npos)
        return invalid("there is no JSON, only empty text");

    if (contains(text.substr(0, 2), {"\0", 1}))
        return invalid("the text is not UTF-8; if it is UTF-16, save it with a byte order mark");

    // A parser keeps buffers of several times its largest input, so only one for small inputs is kept.
    thread_local ondemand::parser kept;
    ondemand::parser temporary;
    ondemand::parser &parser = text.size() <= 1 << 20 ? kept : temporary;
    std::string wrapped;
    wrapped.reserve(text.size() + 2 + simdjson::SIMDJSON_PADDING);
    wrapped.append("[").append(text).append("]");
    if (options.forgiving)
        repairUtf8(wrapped);
    replaceLoneSurrogates(wrapped);
    const std::size_t size = wrapped.size();
    wrapped.append(simdjson::SIMDJSON_PADDING, ' ');

    TreeBuilder builder(options);
    ondemand::document document;
    if (!builder.ok(parser.iterate(wrapped.data(), size, wrapped.size()).get(document)))
        return fail(builder.error());
    Value value;
    if (readWrapped(builder, document, value))
        return value;

    const char *place = nullptr;
    if (trimmed(text).find('\n') == std::string_view::npos
        || document.current_location().get(place) != simdjson::SUCCESS)
        return fail(builder.error());
    const auto line = 1 + std::count(std::as_const(wrapped).data(), place, '\n');
    return fail(builder.error().within("near line " + std::to_string(line)));
} catch (const std::bad_alloc &) {
    return fail(outOfMemory());
}

Result<std::vector<std::string_view>> splitArray(std::string_view text)
{
    TW_ASSIGN(const Value whole, parseStored(text));
    if (!whole.isArray())
        return invalid("must be a JSON array, not " + std::string(whole.typeName()));

    // The text is known to be valid, so brackets and quotes are all that needs following.
    std::vector<std::string_view> items;
    std::size_t start = text.find('[') + 1;
    int depth = 0;
    bool inString = false;
    for (std::size_t at = start; items.size() < whole.items().size(); ++at) {
        const char c = text[at];
        if (inString) {
            at += c == '\\' ? 1 : 0;
            inString = c != '"';
        } else if (depth == 0 && (c == ',' || c == ']')) {
            items.push_back(trimmed(text.substr(start, at - start)));
            start = at + 1;
        } else {
            inString = c == '"';
            depth += c == '[' || c == '{' ? 1 : c == ']' || c == '}' ? -1 : 0;
        }
    }
    return items;
}

Result<Value> parseStored(std::string_view text)
{
    return parse(text, {.forgiving = true, .depthLimit = maxStoredDepth});
}

} // namespace tw::json
