#include "core/policy/parts.h"
#include "core/policy/toolkinds.h"

#include <map>

namespace tw {
namespace {

Part partOfEffect(FoundEffect found)
{
    Part part{.commands = std::move(found.commands), .explanation = found.explain()};
    part.effect = found.effect.kind;
    part.source = found.source;
    part.effectName = nameOf(found.effect.kind);
    part.host = std::move(found.effect.host);
    for (std::string *path : {&found.effect.path, &found.realPath}) {
        if (!path->empty())
            part.paths.push_back(std::move(*path));
    }
    return part;
}

std::vector<Part> partsOfEffects(Reading &reading)
{
    std::vector<Part> effects;
    effects.reserve(reading.found.size());
    for (FoundEffect &found : reading.found)
        effects.push_back(partOfEffect(std::move(found)));
    if (reading.isCutShort) {
        effects.back().doubt = "it expands to more than the limits allow";
        effects.back().hidesWords = true;
    }
    return effects;
}

/// Finds the part that an effect comes from: a command by its text, and a file by its path.
class PartsBySource {
public:
    explicit PartsBySource(const std::vector<Part> &parts)
    {
        for (std::size_t i = parts.size(); i-- > 0;) {
            const Part &part = parts[i];
            if (part.role != Part::Role::Own)
                continue;
            if (part.commands)
                m_commands[part.commands->front()].push_back(i);
            else if (part.doubt.empty())
                m_files[{part.kind ? part.kind : "", part.paths.empty() ? "" : part.paths.front()}].push_back(
                    i);
        }
    }

    /// Each of several equal commands is given out once.
    std::optional<std::size_t> takeCommand(std::string_view written)
    {
        const auto found = m_commands.find(written);
        if (found == m_commands.end() || found->second.empty())
            return std::nullopt;
        const std::size_t index = found->second.back();
        found->second.pop_back();
        return index;
    }

    std::vector<std::size_t> &ofFile(const char *kind, const std::string &path)
    {
        return m_files[{kind ? kind : "", path}];
    }

private:
    std::map<std::string_view, std::vector<std::size_t>> m_commands;
    std::map<std::pair<std::string_view, std::string>, std::vector<std::size_t>> m_files;
};

} // namespace

Part wholeWithEffects(Reading reading)
{
    Part whole;
    whole.effects = partsOfEffects(reading);
    return whole;
}

void attachEffects(std::vector<Part> &parts, Reading reading)
{
    if (reading.found.empty())
        return;
    PartsBySource index(parts);
    std::vector<std::optional<std::size_t>> commandParts;
    for (const EffectSource &source : reading.sources)
        commandParts.push_back(index.takeCommand(source.command));

    std::vector<Part> effects = partsOfEffects(reading);
    for (Part &effect : effects) {
        const std::size_t origin = effect.source;
        const EffectSource &source = reading.sources[origin];
        const bool writes = effect.effect != EffectKind::FileRead && effect.effect != EffectKind::SecretRead;
        Part *owner = nullptr;
        if (!source.command.empty()) {
            std::optional<std::size_t> &at = commandParts[origin];
            if (!at) {
                at = parts.size();
                parts.push_back({.commands = std::make_shared<const Strings>(Strings{source.command})});
            }
            owner = &parts[*at];
        } else {
            const char *kind = !source.isRedirection ? nullptr : writes ? kinds::fileWrite : kinds::fileRead;
            std::vector<std::size_t> &same =
                index.ofFile(kind, effect.paths.empty() ? "" : effect.paths.front());
            // What a tool does to a file that it does not name is part of the call as a whole.
            const std::vector<std::size_t> &whole = index.ofFile(nullptr, "");
            if (same.empty() && !kind && !whole.empty())
                same = whole;
            if (same.empty()) {
                same.push_back(parts.size());
                parts.push_back({.kind = kind, .paths = effect.paths});
            }
            owner = &parts[same.back()];
            if (same.size() > 1)
                same.pop_back();
        }
        owner->hasOnlyEffects =
            source.isComplete && owner->doubt.empty() && (owner->effects.empty() || owner->hasOnlyEffects);
        owner->effects.push_back(std::move(effect));
    }
}

ToolUse useOf(std::span<const std::string> targetTags)
{
    constexpr std::array<std::pair<std::string_view, ToolUse>, 4> uses{{{kinds::shell, ToolUse::Shell},
                                                                        {kinds::fileWrite, ToolUse::Writes},
                                                                        {kinds::fileRead, ToolUse::Reads},
                                                                        {kinds::web, ToolUse::Fetches}}};
    std::size_t first = uses.size();
    for (const std::string &tag : targetTags) {
        const std::string name = normalizedName(tag);
        first = std::min<std::size_t>(
            first, std::ranges::find(uses, name, [](const auto &each) { return each.first; }) - uses.begin());
    }
    return first < uses.size() ? uses.at(first).second : ToolUse::Other;
}

} // namespace tw
