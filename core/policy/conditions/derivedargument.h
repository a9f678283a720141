#pragma once

#include "core/policy/conditions/compiledcondition.h"

namespace tw {

/// A value that conditions can test, which is worked out from a call and not found among its arguments.
struct DerivedArgument {
    std::string_view name;
    std::string_view noun; ///< For sentences: "a path".
    std::string_view example; ///< A pattern, for the editor.
    std::string_view inputKey; ///< The argument through which a made-up call can give it a value.
    std::span<const std::string> (*valuesOf)(const Part &part);
    std::unique_ptr<const CompiledCondition> (*compile)(const Condition &,
                                                        const CompiledCondition::Context &);
    Result<> (*checkValue)(Operator operation, std::string_view value) = nullptr;
    /// Values to pick from, or starts of values, each with words for it.
    std::vector<std::pair<std::string, std::string>> (*choices)() = nullptr;
    /// A condition on it in words, where there are better ones than its noun, operator and values.
    std::optional<std::string> (*describe)(const Condition &condition) = nullptr;
};

template<class Compiled>
std::unique_ptr<const CompiledCondition> compileAs(const Condition &condition,
                                                   const CompiledCondition::Context &context)
{
    return std::make_unique<Compiled>(condition, context);
}

// Each is defined in the file of its name.
extern const DerivedArgument commandArgument, pathArgument, effectArgument, hostArgument, cwdArgument;

inline std::span<const DerivedArgument *const> derivedArguments()
{
    static constexpr std::array all{&commandArgument, &pathArgument, &effectArgument, &hostArgument,
                                    &cwdArgument};
    return all;
}

/// Null for any other name.
inline const DerivedArgument *findDerivedArgument(std::string_view name)
{
    const auto found = std::ranges::find(derivedArguments(), name, &DerivedArgument::name);
    return found == derivedArguments().end() ? nullptr : *found;
}

} // namespace tw
