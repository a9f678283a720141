#pragma once

#include "core/store/state/skillrecord.h"
#include "core/store/store.h"

namespace tw {

/// ~/.agent/skills for empty text, an agent's own skills folder for its name, and else that folder.
std::string skillsFolderFor(const std::string &choice);

enum class SkillState { Installed, Changed, Incomplete, Missing, Unconsented };

template<>
struct EnumNames<SkillState> {
    static constexpr std::array<std::string_view, 5> names{"installed", "changed", "incomplete", "missing",
                                                           "never consented"};
};

struct KnownSkill {
    std::string name;
    std::string path; ///< Empty for one that only the audit trail knows.
    std::optional<SkillRecord> record;
    std::string description;
    Strings changedFiles;
    std::int64_t calls = 0;

    SkillState state() const;
    /// What the state means for this skill; empty if all is well.
    std::string warning() const;
};

/// Those on record and those in the agents' skills folders, by name, without looking into them.
Result<std::vector<KnownSkill>> locateSkills(Store &store);
/// The one of that name. With several, `folder` must say which.
Result<KnownSkill> locateSkill(Store &store, const std::string &name,
                               const std::optional<std::string> &folder);

/// Also those that only the audit trail names, and with everything filled in.
Result<std::vector<KnownSkill>> surveySkills(Store &store);

json::Object toJson(const KnownSkill &skill);

} // namespace tw
