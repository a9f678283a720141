#include "core/skills/manifest.h"

#include "core/base/unicode.h"
#include "core/json/write.h"
#include "core/json/yaml.h"

#include <re2/re2.h>

namespace tw {
namespace {

/// With its opening line, so that YAML's line numbers are the file's.
Result<std::string> frontmatterOf(std::string_view text)
{
    std::string yaml;
    for (const std::string_view line : splitLines(text)) {
        const bool isFence = line.starts_with("---") && trimmed(line) == "---";
        const bool isOpen = !trimmed(yaml).empty();
        if (!isOpen && !isFence && !trimmed(line).empty())
            break;
        if (isOpen && isFence)
            return yaml;
        yaml.append(line).append("\n");
    }
    return invalid(trimmed(yaml).empty() ? "line 1: must start with ---, then a name and a description"
                                         : "line 1: the --- that opens the frontmatter is never closed");
}

/// Agents take the rest of a line for its value, colons and brackets too, which YAML does not. This quotes
/// each value that YAML would refuse, or not take for a description, on the lines that it has.
std::string withLooseValuesQuoted(const std::string &yaml)
{
    static const RE2 member(R"((?m)^(([\w-]+):\s+)(\S.*(?:\n[ \t]+\S.*)*))");
    std::string quoted;
    std::size_t at = 0;
    for (std::array<re2::StringPiece, 4> found;
         member.Match(yaml, at, yaml.size(), RE2::UNANCHORED, found.data(), 4);) {
        const auto [whole, lead, key, value] = found;
        // A key with no value is followed by the next one.
        const bool isEmpty = lead.ends_with("\n");
        const Result<json::Value> alone = json::parseYaml(std::string(whole), json::Scalars::AsText);
        const bool isRead = alone && (key != "description" || (*alone)["description"].isString());
        const std::size_t start = value.data() - yaml.data();
        quoted += yaml.substr(at, start - at);
        at = start;
        if (isEmpty || isRead || key == "name")
            continue;
        std::string text(trimmed({value.data(), value.size()}));
        at += text.size();
        RE2::GlobalReplace(&text, "'", "''");
        quoted.append("'").append(text).append("'");
    }
    return quoted + yaml.substr(at);
}

/// The name becomes a folder's, so this is also what keeps it from leading anywhere else.
bool isSkillName(std::string_view name)
{
    return !name.empty() && name.size() <= 64 && !name.starts_with('-') && !name.ends_with('-')
           && name.find("--") == std::string_view::npos
           && name.find_first_not_of("abcdefghijklmnopqrstuvwxyz0123456789-") == std::string_view::npos;
}

std::string textOrList(const json::Value &value)
{
    Strings items;
    std::ranges::transform(value.items(), std::back_inserter(items), json::plainText);
    return value.isNull() || value.isArray() ? joined(items, " ")
                                             : std::string(trimmed(json::plainText(value)));
}

} // namespace

Strings inlineCommandsOf(const std::string &text)
{
    // Matches may overlap, so that a false one cannot swallow the start of a real one.
    static const RE2 inlineOrFenced(R"(!`([^`]+)`|(?s:```!\s(.*?)```))");
    Strings commands;
    std::array<re2::StringPiece, 3> found;
    for (std::size_t at = 0; inlineOrFenced.Match(text, at, text.size(), RE2::UNANCHORED, found.data(), 3);
         at = found[0].data() - text.data() + 1) {
        const re2::StringPiece command = found[1].empty() ? found[2] : found[1];
        commands.emplace_back(trimmed({command.data(), command.size()}));
    }
    return commands;
}

Result<SkillManifest> SkillManifest::parse(const std::string &text, const std::string &folderName)
{
    TW_ASSIGN(const std::string yaml, frontmatterOf(text));
    TW_ASSIGN(const json::Value fields, json::parseYaml(withLooseValuesQuoted(yaml), json::Scalars::AsText));
    const auto refuse = [&](const std::string &key, const std::string &cause) {
        return invalid("line " + std::to_string(json::yamlLineOf(withLooseValuesQuoted(yaml), {key})) + ": "
                       + key + ": " + cause);
    };
    SkillManifest manifest{std::string(fields["name"].text()),
                           std::string(trimmed(fields["description"].text())),
                           textOrList(fields["compatibility"]), textOrList(fields["license"]),
                           textOrList(fields["allowed-tools"])};
    if (manifest.name.empty() && folderName.empty())
        return refuse("name", "is required");
    if (!folderName.empty())
        manifest.name = folderName;
    else if (!isSkillName(manifest.name))
        return refuse(
            "name",
            quote(manifest.name)
                + " must be up to 64 lower-case letters and digits, with single hyphens between them");
    if (manifest.description.empty())
        return refuse("description", "is required, as text");
    if (toQString(manifest.description).size() > 1024 && folderName.empty())
        return refuse("description", "must not be longer than 1,024 characters");
    return manifest;
}

} // namespace tw
