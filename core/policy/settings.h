#pragma once

#include "core/policy/call.h"

#include <chrono>

namespace tw {

enum class Mode { Enforce, Observe };

template<>
struct EnumNames<Mode> {
    static constexpr std::array<std::string_view, 2> names{"enforce", "observe"};
};

/// Written "server/tool=kind", with wildcards before the equals sign.
struct GivenKind {
    std::string tools;
    std::string kind;

    bool operator==(const GivenKind &) const = default;
};

struct Settings {
    Mode mode = Mode::Enforce;
    Action unmatched = Action::Allow;
    bool redact = true;
    Strings redactPatterns; ///< RE2 expressions for secrets beyond the built-in ones.

    bool skipPrompts =
        false; ///< Whether a call that a policy allows skips the agent's own permission prompt.
    std::chrono::seconds askTimeout{50};
    std::vector<GivenKind> toolKinds; ///< For MCP tools; the first that fits counts.

    bool operator==(const Settings &) const = default;
};

json::Object toJson(const Settings &settings);

/// `settings` with the values that the object names. Unknown keys are errors.
Result<Settings> withValues(Settings settings, const json::Value &object);

} // namespace tw
