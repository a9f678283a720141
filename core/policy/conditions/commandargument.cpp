#include "core/policy/conditions/derivedargument.h"

namespace tw {
namespace {

class CommandCondition : public CompiledCondition {
public:
    using CompiledCondition::CompiledCondition;

    Truth truthFor(const json::Value &, const Part &part, PathResolver &) const override
    {
        if (!part.commands)
            return Truth::No;
        const bool holds = std::ranges::any_of(
            std::span(*part.commands).first(restricts() ? part.commands->size() : 1),
            [&](const std::string &form) { return (fitsText(form) || fitsBare(form)) != isNegated(); });
        // `sudo *` fits `sudo $TOOL` whatever the variable holds.
        if (!part.doubt.empty() && !(holds && restricts() && !isNegated()))
            return Truth::CommandInDoubt;
        return holds ? Truth::Yes : Truth::No;
    }

    bool isSpecific() const override
    {
        const auto hasWildcard = [](const json::Value &value) { return contains(value.text(), "*"); };
        return !isNegated()
               && (condition().operation < Operator::Glob
                   || (isGlob() && std::ranges::none_of(condition().values(), hasWildcard)));
    }

private:
    bool isGlob() const
    {
        return condition().operation == Operator::Glob || condition().operation == Operator::NotGlob;
    }

    /// `git push *` also fits `git push`.
    bool fitsBare(std::string_view command) const
    {
        return isGlob() && std::ranges::any_of(condition().values(), [&](const json::Value &value) {
                   const std::string_view pattern = value.text();
                   return pattern.ends_with(" *")
                          && matchesWildcard(pattern.substr(0, pattern.size() - 2), command);
               });
    }
};

} // namespace

const DerivedArgument commandArgument{
    .name = "@command",
    .noun = "a command",
    .example = "git push *",
    .inputKey = "command",
    .valuesOf =
        [](const Part &part) { return part.commands ? *part.commands : std::span<const std::string>(); },
    .compile = compileAs<CommandCondition>,
};

} // namespace tw
