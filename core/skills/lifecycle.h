#pragma once

#include "core/base/enumnames.h"
#include "core/store/state/skillrecord.h"

namespace tw {

/// The commands of a lifecycle.yaml for one phase on this platform. All phases are checked, and errors
/// give the line. `path` is where the skill will be.
Result<std::vector<SkillCommand>> readLifecycle(const std::string &text, SkillPhase phase,
                                                const std::string &name, const std::string &path);

} // namespace tw
