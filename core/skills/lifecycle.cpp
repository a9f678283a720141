#include "core/skills/lifecycle.h"

#include "core/json/yaml.h"
#include "core/platform/system.h"
#include "core/skills/pathquoting.h"

#include <map>

namespace tw {
namespace {

/// Linux takes no longer argument than 128 KiB.
constexpr std::size_t maxCommandBytes = 100'000;

/// Each path that needs quoting has the command read again.
constexpr std::size_t maxPathsInCommand = 200;

using Expansion = std::vector<CommandPiece>;

class LifecycleReader {
public:
    LifecycleReader(const std::string &text, json::Value document, const std::string &name,
                    const std::string &path)
        : m_text(text)
        , m_document(std::move(document))
        , m_variables{{"SKILL_NAME", {{name, true}}},
                      {"SKILL_PATH", {{path, true}}},
                      {"HOME", {{homeFolder(), true}}},
                      {"PLATFORM", {CommandPiece{"linux"}}}}
    {
    }

    Result<> readVariables()
    {
        const json::Value &variables = m_document["variables"];
        if (!m_document.isObject() || (!variables.isNull() && !variables.isObject()))
            return refuse({"variables"}, "the file, and its variables, must each be a mapping");
        // A misspelt phase would otherwise be skipped, and the skill called installed.
        for (const auto &[key, steps] : m_document.members()) {
            const bool holdsSteps = std::ranges::any_of(steps.items(), [](const json::Value &step) {
                return step.find("command") || step.find("script");
            });
            if (holdsSteps && std::ranges::count(EnumNames<SkillPhase>::names, key) == 0)
                return refuse({key}, quote(key) + " is not one of install, update, uninstall");
        }
        for (const auto &[name, value] : variables.members()) {
            if (m_variables.contains(name) || value.isArray() || value.isObject())
                return refuse({"variables", name},
                              "the variable " + quote(name)
                                  + (m_variables.contains(name) ? " is built in" : " must be text"));
            TW_ASSIGN(Expansion expansion, expand(value.text(), {"variables", name}));
            m_variables.emplace(name, std::move(expansion));
        }
        return {};
    }

    Result<std::vector<SkillCommand>> readSteps(SkillPhase phase) const
    {
        const std::string key(nameOf(phase));
        if (!m_document[key].isNull() && !m_document[key].isArray())
            return refuse({key}, key + " must be a list of steps");
        std::vector<SkillCommand> commands;
        for (int index = 0; const json::Value &step : m_document[key].items()) {
            const Strings place{key, std::to_string(index++)};
            const std::string_view written = (step.find("command") ? step["command"] : step["script"]).text();
            if (trimmed(written).empty() || (step.find("command") && step.find("script")))
                return refuse(place, "a step needs one command, or one script, as text");
            const std::string platform = step["platform"].isNull() ? "all" : lowered(step["platform"].text());
            if (!isOneOf(platform, {"all", "linux", "macos", "windows"}))
                return refuse(place, "the platform " + quote(platform)
                                         + " is not one of all, linux, macos, windows");
            if (!isOneOf(platform, {"all", "linux"}))
                continue;

            TW_ASSIGN(const Expansion pieces, expand(written, place));
            Result<std::string> command = joinedWithPathsQuoted(pieces);
            if (!command)
                return refuse(place, command.error().message);
            commands.push_back(
                {std::move(*command),
                 std::string((step.find("description") ? step["description"] : step["name"]).text())});
        }
        return commands;
    }

private:
    tl::unexpected<Error> refuse(const Strings &place, const std::string &cause) const
    {
        return invalid("line " + std::to_string(json::yamlLineOf(m_text, place)) + ": " + cause);
    }

    /// What is neither built in nor one of the file's variables is left for the shell.
    Result<Expansion> expand(std::string_view text, const Strings &place) const
    {
        Expansion result;
        std::size_t size = 0;
        const auto append = [&](const CommandPiece &piece) {
            size += piece.text.size();
            if (piece.isPath || result.empty() || result.back().isPath)
                result.push_back(piece);
            else
                result.back().text += piece.text;
        };
        if (text.find('\0') != std::string_view::npos)
            return refuse(place, "a command cannot hold a zero byte");
        while (!text.empty() && std::max(text.size(), size) <= maxCommandBytes) {
            const std::size_t close = text.starts_with("${") ? text.find('}') : std::string_view::npos;
            const std::string name(close == std::string_view::npos ? "" : text.substr(2, close - 2));
            if (const auto known = m_variables.find(name); known != m_variables.end() && !name.empty()) {
                std::ranges::for_each(known->second, append);
                text.remove_prefix(close + 1);
            } else if (!name.empty() && m_document["variables"].find(name)) {
                return refuse(
                    place,
                    "the variable " + quote(place.back())
                        + (name == place.back()
                               ? " is circular: it uses itself"
                               : " uses " + quote(name)
                                     + ", which is defined after it: a forward or circular reference"));
            } else {
                append({std::string(1, text.front())});
                text.remove_prefix(1);
            }
        }
        if (!text.empty() || size > maxCommandBytes)
            return refuse(place,
                          "with its variables filled in, it is longer than the limit of 100,000 bytes");
        if (result.size() > 2 * maxPathsInCommand + 1)
            return refuse(place, "it uses paths more often than the limit of 200 times");
        return result;
    }

    const std::string &m_text;
    json::Value m_document;
    std::map<std::string, Expansion> m_variables;
};

} // namespace

Result<std::vector<SkillCommand>> readLifecycle(const std::string &text, SkillPhase phase,
                                                const std::string &name, const std::string &path)
{
    TW_ASSIGN(json::Value document, json::parseYaml(text, json::Scalars::AsText));
    if (document.isNull())
        return std::vector<SkillCommand>();
    LifecycleReader reader(text, std::move(document), name, path);
    TW_TRY(reader.readVariables());
    for (const SkillPhase each : {SkillPhase::Install, SkillPhase::Update, SkillPhase::Uninstall})
        TW_TRY(reader.readSteps(each));
    return reader.readSteps(phase);
}

} // namespace tw
