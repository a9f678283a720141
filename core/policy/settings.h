#pragma once

#include "core/policy/call.h"

namespace tw {

enum class Mode { Enforce, Observe };

template<>
struct EnumNames<Mode> {
    static constexpr std::array<std::string_view, 2> names{"enforce", "observe"};
};

struct Settings {
    Mode mode = Mode::Enforce;
    Action unmatched = Action::Allow;
    bool redact = true;
    Strings redactPatterns; ///< RE2 expressions for secrets beyond the built-in ones.

    bool operator==(const Settings &) const = default;
};

json::Object toJson(const Settings &settings);

/// `settings` with the values that the object names. Unknown keys are errors.
Result<Settings> withValues(Settings settings, const json::Value &object);

} // namespace tw
