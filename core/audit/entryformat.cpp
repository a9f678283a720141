#include "core/audit/entryformat.h"

#include "core/audit/entryeffects.h"
#include "core/audit/sessionevent.h"
#include "core/base/unicode.h"
#include "core/json/write.h"
#include "core/rules/changeset.h"

namespace tw {
namespace {

/// `rule_version`, `counted_as` and `machine_record` hold ids of one store, and mean nothing outside it.
template<class Visitor>
void visitExportedFields(const Entry &entry, Visitor &&visit)
{
    visit("id", entry.id);
    visitFields(entry, [&](std::string_view name, const auto &field) {
        if (name == "effects" && entry.kind == Kind::Call && !entry.effects)
            visit(name, JsonText::of(toJson(effectsOf(entry))));
        else if (!isOneOf(name, {"rule_version", "counted_as", "machine_record"}))
            visit(name, field);
    });
}

template<class T>
void appendJson(std::string &out, const T &field)
{
    if constexpr (requires { field.has_value(); })
        field ? appendJson(out, *field) : void(out += "null");
    else if constexpr (std::same_as<T, std::string>)
        json::appendString(out, field);
    else if constexpr (std::same_as<T, JsonText>)
        out += field.text;
    else if constexpr (std::same_as<T, Timestamp>)
        json::appendString(out, formatTimestamp(field));
    else if constexpr (NamedEnum<T>)
        json::appendString(out, nameOf(field));
    else if constexpr (std::same_as<T, bool>)
        out += field ? "true" : "false";
    else
        out += std::to_string(static_cast<std::int64_t>(field));
}

void appendCsvText(std::string &out, std::string_view text)
{
    const std::string_view start = trimmed(text).substr(0, 3);
    const bool runs = start.find_first_of("=+-@") == 0 || start == "＝" || start == "＋" || start == "－"
                      || start == "＠" || text.find_first_of("\t\r\n") == 0;
    // Always quoted, so that a spreadsheet that splits at semicolons cannot start a cell inside the text.
    out += runs ? "\"'" : "\"";
    for (const char c : visible(text, LineBreaks::Keep))
        out.append(c == '"' ? 2 : 1, c);
    out += '"';
}

template<class T>
void appendCsv(std::string &out, const T &field)
{
    if constexpr (requires { field.has_value(); }) {
        if (field)
            appendCsv(out, *field);
    } else if constexpr (std::same_as<T, std::string>) {
        appendCsvText(out, field);
    } else if constexpr (std::same_as<T, JsonText>) {
        appendCsvText(out, field.text.starts_with('"') ? json::plainText(valueOf(field)) : field.text);
    } else {
        appendJson(out, field);
    }
}

constexpr std::size_t summaryBytes = 300;

std::string summarizeChange(const Entry &entry, const json::Value &input)
{
    const bool edited = !input["before"].isNull() && !input["after"].isNull();
    const std::string detail = edited ? joined(describeDifferences(input["before"], input["after"]), "; ")
                               : entry.target ? ""
                                              : json::write(input);
    return entry.target.value_or("") + (entry.target && !detail.empty() ? ": " : "") + detail;
}

/// In a narrow column, paths that all start with the working folder would all look alike.
std::string relativeTo(const OptionalText &folder, const std::string &path)
{
    return folder && folder->size() > 1 && path.starts_with(*folder + '/') ? path.substr(folder->size() + 1)
                                                                           : path;
}

std::string summarizeArguments(const json::Value &input, const OptionalText &cwd)
{
    if (auto command = commandLineOf(input))
        return std::move(*command);
    if (!input.isObject())
        return input.isNull() ? "" : json::plainText(input);
    if (input["pattern"].isString() && input["path"].isString())
        return std::string(input["pattern"].text()) + " in "
               + relativeTo(cwd, std::string(input["path"].text()));
    for (const std::string_view key :
         {"file_path", "filePath", "notebook_path", "path", "url", "pattern", "query", "description"}) {
        if (const std::string text(input[key].text()); input[key].isString())
            return lowered(key).ends_with("path") ? relativeTo(cwd, text) : text;
    }
    std::string pairs;
    for (const json::Member &member : input.members()) {
        if (pairs.size() <= summaryBytes)
            pairs += (pairs.empty() ? "" : "  ") + member.key + '=' + json::plainText(member.value);
    }
    return pairs;
}

} // namespace

std::string toJsonLine(const Entry &entry)
{
    std::string line;
    visitExportedFields(entry, [&](std::string_view name, const auto &field) {
        line.append(line.empty() ? "{\"" : ",\"").append(name).append("\":");
        appendJson(line, field);
    });
    return line + '}';
}

std::string csvHeader()
{
    Strings names;
    visitExportedFields({}, [&](std::string_view name, const auto &) { names.emplace_back(name); });
    return joined(names, ",") + "\r\n";
}

std::string toCsvLine(const Entry &entry)
{
    std::string line;
    visitExportedFields(entry, [&](std::string_view, const auto &field) {
        appendCsv(line, field);
        line += ',';
    });
    line.pop_back();
    return line + "\r\n";
}

std::string summarize(const Entry &entry)
{
    if (isSessionEvent(entry.kind))
        return shortened(textOfEvent(entry), summaryBytes);
    const json::Value input = valueOf(entry.input);
    return shortened(trimmed(entry.kind == Kind::Admin ? summarizeChange(entry, input)
                                                       : summarizeArguments(input, entry.cwd)),
                     summaryBytes);
}

std::optional<std::string> commandLineOf(const json::Value &input)
{
    const json::Value &command = input.find("command") ? input["command"] : input["cmd"];
    if (command.isString())
        return std::string(command.text());
    if (command.items().empty())
        return std::nullopt;
    Strings words;
    for (const json::Value &word : command.items())
        words.push_back(shellQuoted(json::plainText(word)));
    return joined(words, " ");
}

std::string shellQuoted(std::string_view word)
{
    const auto isPlain = [](unsigned char c) {
        return std::isalnum(c) != 0 || std::string_view("_-+=:,./@%").find(char(c)) != std::string_view::npos;
    };
    if (!word.empty() && std::ranges::all_of(word, isPlain))
        return std::string(word);
    std::string text = "'";
    for (const char c : word)
        text += c == '\'' ? "'\\''" : std::string(1, c);
    return text + '\'';
}

} // namespace tw
