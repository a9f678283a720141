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

    bool recordPrompts = true;
    bool skipPrompts = false;
    std::chrono::seconds askTimeout{50};
    std::vector<GivenKind> toolKinds; ///< For MCP tools; the first that fits counts.

    bool operator==(const Settings &) const = default;
};

/// What the store, the command line, the window and the manual page know of one setting.
struct Setting {
    enum class Type { Choice, Switch, Number, List };
    /// Where the window offers it.
    enum class Group { Rules, Calls, Secrets };

    std::string_view key;
    Type type;
    Group group;
    std::string_view title;
    std::string_view help;
    json::Value (*get)(const Settings &);
    Result<> (*set)(Settings &, const json::Value &);
    std::span<const std::string_view> choices;
};

std::span<const Setting> allSettings();
Result<const Setting *> findSetting(std::string_view key);

json::Object toJson(const Settings &settings);

/// `settings` with the values that the object names. Unknown keys are errors.
Result<Settings> withValues(Settings settings, const json::Value &object);

} // namespace tw
