#include "core/policy/conditions/derivedargument.h"

namespace tw {
namespace {

class HostCondition : public CompiledCondition {
public:
    using CompiledCondition::CompiledCondition;

    Truth truthFor(const json::Value &, const Part &part, PathResolver &) const override
    {
        if (!part.host.empty())
            return fitsText(part.host) != isNegated() ? Truth::Yes : Truth::No;
        // A host that is not known is on no list of those that are allowed.
        const bool usesNetwork =
            part.effectName.starts_with("net.") || part.effectName == nameOf(EffectKind::CodeRemote);
        return usesNetwork && restricts() && isNegated() ? Truth::Yes : Truth::No;
    }

    PartsWanted partsWanted() const override { return {.effects = true}; }
};

Result<> checkHostValue(Operator operation, std::string_view value)
{
    if (operation >= Operator::Matches)
        return {};
    if (operation < Operator::Glob && contains(value, "*"))
        return invalid("a pattern with * needs the operator glob");
    const bool isIpv6 = std::ranges::count(value, ':') > 1 && !contains(value, "/");
    if (const std::string host = isIpv6 ? lowered(value) : hostOf(value); host != value || host.empty())
        return invalid(quote(value) + " is not a host in lower case, without scheme, user, port or path"
                       + (host.empty() ? "" : "; write " + quote(host)));
    return {};
}

} // namespace

const DerivedArgument hostArgument{
    .name = "@host",
    .noun = "a host",
    .example = "*.example.com",
    .valuesOf = [](const Part &part) { return std::span(&part.host, part.host.empty() ? 0 : 1); },
    .compile = compileAs<HostCondition>,
    .checkValue = checkHostValue,
    .choices = []() -> std::vector<std::pair<std::string, std::string>> {
        return {{"localhost", "this machine"}, {"127.0.0.1", "this machine, by its address"}};
    },
};

} // namespace tw
