#include "core/skills/manifest.h"

#include "core/base/unicode.h"
#include "core/json/write.h"
#include "core/json/yaml.h"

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

Result<SkillManifest> SkillManifest::parse(const std::string &text, const std::string &folderName)
{
    TW_ASSIGN(const std::string yaml, frontmatterOf(text));
    TW_ASSIGN(const json::Value fields, json::parseYaml(yaml, json::Scalars::AsText));
    const auto refuse = [&](const std::string &key, const std::string &cause) {
        return invalid("line " + std::to_string(json::yamlLineOf(yaml, {key})) + ": " + key + ": " + cause);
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
