#pragma once

#include "core/base/enumnames.h"

namespace tw {

enum class SkillPhase { Install, Update, Uninstall };

template<>
struct EnumNames<SkillPhase> {
    static constexpr std::array<std::string_view, 3> names{"install", "update", "uninstall"};
};

struct SkillCommand {
    std::string text; ///< With variables filled in: exactly what is shown, and what `sh -c` gets.
    std::string description;

    bool operator==(const SkillCommand &) const = default;
};

/// The commands of a lifecycle.yaml for one phase on this platform. All phases are checked, and errors
/// give the line. `path` is where the skill will be.
Result<std::vector<SkillCommand>> readLifecycle(const std::string &text, SkillPhase phase,
                                                const std::string &name, const std::string &path);

} // namespace tw
