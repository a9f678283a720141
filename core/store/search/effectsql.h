#pragma once

#include "core/audit/entryeffects.h"
#include "core/audit/query.h"
#include "core/store/sql/database.h"

namespace tw {

// Searching by effect, host and path. A row may hold its effects, or only what they are worked out from.

/// The five columns that effectsOfColumns() takes.
std::string effectColumns(const Database &database);

/// `textOf(0)` is the first of them. Each is empty for null.
template<class TextOf>
Effects effectsOfColumns(const TextOf &textOf)
{
    const auto jsonOf = [&](int column) {
        std::string text(textOf(column));
        return text.empty() ? std::nullopt : std::optional(JsonText{std::move(text)});
    };
    if (std::optional<JsonText> stored = jsonOf(0))
        return effectsFromJson(valueOf(stored));
    return effectsOf({.function = std::string(textOf(1)),
                      .targetTags = jsonOf(2),
                      .cwd = known(textOf(3)),
                      .input = jsonOf(4)});
}

/// What the index holds of a folded value. A path is found by any run of whole names in it, so by each.
Strings indexKeysOf(QueryField field, const std::string &folded);

/// Defines `has_effect(text, member, isPattern, COLUMNS)` and `fits_path(text, isPattern, path)`.
void defineEffectFunctions(Database &database);

} // namespace tw
