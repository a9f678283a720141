#include "core/policy/conditions/derivedargument.h"

namespace tw {
namespace {

class CwdCondition : public CompiledCondition {
public:
    CwdCondition(const Condition &given, const Context &context)
        : CompiledCondition(given, context)
    {
        for (const json::Value &value : given.values())
            m_patterns.emplace_back(value.text(), context.home);
    }

    Truth truthFor(const json::Value &, const Part &, PathResolver &resolver) const override
    {
        const std::string folder = cleanedPath(withHomeExpanded(resolver.cwd(), resolver.files()));
        if (!folder.starts_with('/'))
            return restricts() ? Truth::Yes : Truth::No;
        const auto fits = [&](const PathPattern &pattern) {
            return pattern.matches(resolver.realOf(folder), resolver);
        };
        return std::ranges::any_of(m_patterns, fits) != isNegated() ? Truth::Yes : Truth::No;
    }

private:
    std::vector<PathPattern> m_patterns;
};

Result<> checkCwdValue(Operator operation, std::string_view value)
{
    return operation == Operator::Glob || operation == Operator::NotGlob
               ? PathPattern::check(value)
               : invalid("the operator must be glob or not_glob");
}

} // namespace

const DerivedArgument cwdArgument{
    .name = "@cwd",
    .noun = "the working folder",
    .example = "~/work/shop/**",
    .valuesOf = [](const Part &) { return std::span<const std::string>(); },
    .compile = compileAs<CwdCondition>,
    .checkValue = checkCwdValue,
};

} // namespace tw
