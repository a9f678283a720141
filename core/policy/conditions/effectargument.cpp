#include "core/policy/conditions/derivedargument.h"

namespace tw {
namespace {

class EffectCondition : public CompiledCondition {
public:
    using CompiledCondition::CompiledCondition;

    Truth truthFor(const json::Value &, const Part &part, PathResolver &) const override
    {
        // What cannot be read may be any effect, so it meets no allow.
        if (part.effect == EffectKind::Unknown && !restricts())
            return Truth::No;
        if (part.hidesWords && !fitsText(part.effectName))
            return Truth::CommandInDoubt;
        return !part.effectName.empty() && fitsText(part.effectName) != isNegated() ? Truth::Yes : Truth::No;
    }

    EffectKinds effectKinds() const override
    {
        EffectKinds kinds;
        for (std::size_t i = 0; i < kinds.size(); ++i)
            kinds[i] = EffectKind(i) == EffectKind::Unknown || fitsText(nameOf(EffectKind(i))) != isNegated();
        return kinds;
    }

    PartsWanted partsWanted() const override { return {.effects = true}; }
};

Result<> checkEffectValue(Operator operation, std::string_view value)
{
    const auto &names = EnumNames<EffectKind>::names;
    const auto fits = [&](std::string_view name) {
        return operation < Operator::Glob ? name == value : matchesWildcard(value, name);
    };
    if (operation < Operator::Matches && std::ranges::none_of(names, fits))
        return invalid(quote(value) + " is not one of " + joined(names, ", "));
    return {};
}

std::vector<std::pair<std::string, std::string>> effectChoices()
{
    std::vector<std::pair<std::string, std::string>> choices;
    choices.reserve(EnumNames<EffectKind>::names.size());
    for (const std::string_view name : EnumNames<EffectKind>::names)
        choices.emplace_back(name, wordsFor(*storedEnum<EffectKind>(name)));
    return choices;
}

/// "a call deletes files or sends data"
std::optional<std::string> describeEffects(const Condition &condition)
{
    if (condition.operation != Operator::Equal && condition.operation != Operator::In
        && condition.operation != Operator::Glob)
        return std::nullopt;
    if (condition.values().empty())
        return std::nullopt;
    Strings words;
    for (const json::Value &value : condition.values()) {
        const std::optional<EffectKind> kind = storedEnum<EffectKind>(value.text());
        if (!kind)
            return std::nullopt;
        words.emplace_back(wordsFor(*kind));
    }
    // "writes or deletes files"
    constexpr std::string_view files = " files";
    for (std::size_t i = 0; i + 1 < words.size(); ++i) {
        if (words[i].ends_with(files) && words[i + 1].ends_with(files))
            words[i].resize(words[i].size() - files.size());
    }
    const std::string last = std::move(words.back());
    words.pop_back();
    return "a call " + (words.empty() ? "" : joined(words, ", ") + " or ") + last;
}

} // namespace

const DerivedArgument effectArgument{
    .name = "@effect",
    .noun = "an effect",
    .example = "file.delete",
    .valuesOf = [](const Part &part) { return std::span(&part.effectName, part.effectName.empty() ? 0 : 1); },
    .compile = compileAs<EffectCondition>,
    .checkValue = checkEffectValue,
    .choices = effectChoices,
    .describe = describeEffects,
};

} // namespace tw
