#include "core/json/write.h"

#include "core/base/unicode.h"

#include <charconv>

namespace tw::json {
namespace {

constexpr std::string_view escapedCharacters = "\"\\\n\r\t\b\f";
constexpr std::string_view escapeLetters = "\"\\nrtbf";

void appendUnitEscape(std::string &out, char32_t unit)
{
    out += "\\u";
    for (int shift = 12; shift >= 0; shift -= 4)
        out += "0123456789abcdef"[unit >> shift & 0xF];
}

char32_t takeUnit(std::string_view &text)
{
    const std::string_view digits = text.substr(0, 4);
    unsigned unit = replacementCharacter;
    std::from_chars(digits.data(), digits.data() + digits.size(), unit, 16);
    text.remove_prefix(digits.size());
    return unit;
}

/// `level` is the depth of indentation, or nothing for one line.
void appendValue(std::string &out, const Value &value, std::optional<std::size_t> level)
{
    const auto appendItems = [&](const auto &items, char open, char close, const auto &appendItem) {
        const auto inner = level ? std::optional(*level + 1) : std::nullopt;
        out += open;
        for (const auto &item : items) {
            if (&item != &items.front())
                out += ',';
            if (inner)
                out.append("\n").append(2 * *inner, ' ');
            appendItem(item, inner);
        }
        if (level && !items.empty())
            out.append("\n").append(2 * *level, ' ');
        out += close;
    };

    if (value.isString()) {
        appendString(out, value.text());
    } else if (value.isNumber()) {
        out += value.number()->text;
    } else if (value.isArray()) {
        appendItems(value.items(), '[', ']',
                    [&](const Value &item, auto inner) { appendValue(out, item, inner); });
    } else if (value.isObject()) {
        appendItems(value.members(), '{', '}', [&](const Member &member, auto inner) {
            appendString(out, member.key);
            out += inner ? ": " : ":";
            appendValue(out, member.value, inner);
        });
    } else {
        out += value.isNull() ? "null" : value.isTrue() ? "true" : "false";
    }
}

} // namespace

void appendString(std::string &out, std::string_view text)
{
    out += '"';
    while (!text.empty()) {
        const char *plainEnd = text.data();
        for (const char *end = plainEnd + text.size();
             plainEnd < end && *plainEnd >= ' ' && *plainEnd <= '~' && *plainEnd != '"' && *plainEnd != '\\';)
            ++plainEnd;
        out.append(text.data(), plainEnd);
        text.remove_prefix(plainEnd - text.data());
        if (text.empty())
            break;

        const std::size_t letter = escapedCharacters.find(text.front());
        const auto [value, size] = firstCodePoint(text);
        text.remove_prefix(size);
        if (letter != std::string_view::npos) {
            out += '\\';
            out += escapeLetters[letter];
        } else if (!isControlOrInvisible(value)) {
            appendCodePoint(out, value);
        } else if (QChar::requiresSurrogates(value)) {
            appendUnitEscape(out, QChar::highSurrogate(value));
            appendUnitEscape(out, QChar::lowSurrogate(value));
        } else {
            appendUnitEscape(out, value);
        }
    }
    out += '"';
}

std::string write(const Value &value)
{
    std::string out;
    appendValue(out, value, std::nullopt);
    return out;
}

std::string writeIndented(const Value &value)
{
    std::string out;
    appendValue(out, value, 0);
    return out;
}

std::string plainText(const Value &value)
{
    return value.isString() ? std::string(value.text()) : write(value);
}

std::string unescaped(std::string_view jsonText)
{
    std::string out;
    if (jsonText.size() >= 2 && jsonText.front() == '"')
        jsonText = jsonText.substr(1, jsonText.size() - 2);
    for (;;) {
        const std::size_t slash = jsonText.find('\\');
        out.append(jsonText.substr(0, slash));
        if (slash == std::string_view::npos || slash + 1 == jsonText.size())
            return out;
        const char letter = jsonText[slash + 1];
        jsonText.remove_prefix(slash + 2);
        if (letter != 'u') {
            const std::size_t known = escapeLetters.find(letter);
            out += known == std::string_view::npos ? letter : escapedCharacters[known];
            continue;
        }
        char32_t value = takeUnit(jsonText);
        if (QChar::isHighSurrogate(value) && jsonText.starts_with("\\u")) {
            jsonText.remove_prefix(2);
            value = QChar::surrogateToUcs4(char16_t(value), char16_t(takeUnit(jsonText)));
        }
        appendCodePoint(out, value);
    }
}

} // namespace tw::json
