#include "core/policy/conditions/derivedargument.h"

namespace tw {
namespace {

class PathCondition : public CompiledCondition {
public:
    PathCondition(const Condition &given, const Context &context)
        : CompiledCondition(given, context)
    {
        for (const json::Value &value : given.values()) {
            if (given.operation < Operator::Matches)
                m_patterns.emplace_back(value.text(), context.home);
        }
    }

    Truth truthFor(const json::Value &, const Part &part, PathResolver &resolver) const override
    {
        if (part.paths.empty())
            return part.hidesWords && restricts() ? Truth::CommandInDoubt : Truth::No;
        const auto holds = [&](const std::string &path) { return fits(path, resolver) != isNegated(); };
        return (restricts() ? std::ranges::any_of(part.paths, holds) : std::ranges::all_of(part.paths, holds))
                   ? Truth::Yes
                   : Truth::No;
    }

    bool isSpecific() const override { return !isNegated(); }

    PartsWanted partsWanted() const override
    {
        return {.paths = true, .operands = restricts() && condition().operation == Operator::Glob};
    }

private:
    bool fits(const std::string &path, PathResolver &resolver) const
    {
        // A match that is only possible counts wherever it leads to the stricter answer.
        return m_patterns.empty() ? fitsText(path)
                                  : std::ranges::any_of(m_patterns, [&](const PathPattern &pattern) {
                                        return restricts() != isNegated() ? pattern.mayMatch(path, resolver)
                                                                          : pattern.matches(path, resolver);
                                    });
    }

    std::vector<PathPattern> m_patterns;
};

Result<> checkPathValue(Operator operation, std::string_view value)
{
    if (operation < Operator::Glob && contains(value, "*"))
        return invalid("a pattern with * needs the operator glob");
    return operation < Operator::Matches ? PathPattern::check(value) : Result<>();
}

std::vector<std::pair<std::string, std::string>> pathChoices()
{
    return {{"$PROJECT/**", "the project"},
            {"$TEMP/**", "a temporary folder"},
            {"$STORE/**", "Toolwarden's store"},
            {"~/**", "the home folder"}};
}

/// "the path is outside the project and a temporary folder"
std::optional<std::string> describePlaces(const Condition &condition)
{
    if (condition.operation != Operator::Glob && condition.operation != Operator::NotGlob)
        return std::nullopt;
    if (condition.operation == Operator::Glob && condition.value == "**/*")
        return "it is about a file";
    const auto choices = pathChoices();
    Strings places;
    for (const json::Value &value : condition.values()) {
        const auto place =
            std::ranges::find(choices, value.text(), &std::pair<std::string, std::string>::first);
        if (place == choices.end() || !place->first.starts_with('$'))
            return std::nullopt;
        places.push_back(place->second);
    }
    return condition.operation == Operator::Glob ? "the path is in " + joined(places, " or ")
                                                 : "the path is outside " + joined(places, " and ");
}

} // namespace

const DerivedArgument pathArgument{
    .name = "@path",
    .noun = "a path",
    .example = "~/.ssh/**",
    .inputKey = "path",
    .valuesOf = [](const Part &part) { return std::span<const std::string>(part.paths); },
    .compile = compileAs<PathCondition>,
    .checkValue = checkPathValue,
    .choices = pathChoices,
    .describe = describePlaces,
};

} // namespace tw
