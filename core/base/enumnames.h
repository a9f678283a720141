#pragma once

#include "core/base/result.h"
#include "core/base/strings.h"

#include <algorithm>
#include <optional>

namespace tw {

/// Specialise with `static constexpr std::array<std::string_view, N> names`, in enumerator order.
template<class Enum>
struct EnumNames;

template<class Enum>
concept NamedEnum = requires
{
    EnumNames<Enum>::names;
};

template<NamedEnum Enum>
constexpr std::string_view nameOf(Enum value)
{
    return EnumNames<Enum>::names.at(static_cast<std::size_t>(value));
}

/// Reads a name exactly as nameOf() gives it.
template<NamedEnum Enum>
constexpr std::optional<Enum> storedEnum(std::string_view name)
{
    const auto &names = EnumNames<Enum>::names;
    const auto found = std::ranges::find(names, name);
    return found == names.end() ? std::nullopt : std::optional(static_cast<Enum>(found - names.begin()));
}

/// Reads a name, ignoring case and surrounding space. The error lists the names there are.
template<NamedEnum Enum>
Result<Enum> parseEnum(std::string_view text)
{
    if (const std::optional<Enum> value = storedEnum<Enum>(lowered(trimmed(text))))
        return *value;
    return invalid(quote(text) + " is not one of " + joined(EnumNames<Enum>::names, ", "));
}

} // namespace tw
