#pragma once

#include "core/platform/supervisedcommand.h"
#include "core/skills/inventory.h"
#include "core/skills/lifecycle.h"
#include "core/skills/manifest.h"
#include "core/skills/skillfiles.h"

namespace tw {

/// All that the user is shown before anything happens to a skill. Making one changes nothing.
struct SkillPlan {
    SkillPhase phase = SkillPhase::Install;
    SkillManifest manifest;
    std::string source;
    std::string path;
    SkillFiles files;
    /// The skill is there already, and `files` are as it has them.
    bool isInPlace = false;
    std::string changes; ///< For an update, as a diff.
    Fingerprints base; ///< For an update, the folder as it was found.
    std::vector<SkillCommand> commands;
    std::int64_t done = 0; ///< Commands that an earlier run has finished.
    std::optional<SkillRecord> record;

    /// `source` is a folder or a git URL, with "#folder" for a skill further down in the repository.
    static Result<SkillPlan> install(Store &store, const std::string &source, const std::string &skillsFolder,
                                     const Supervision &supervision = {});
    /// From where it came from, unless `source` names another place.
    static Result<SkillPlan> update(const KnownSkill &skill, const std::string &source = {},
                                    const Supervision &supervision = {});
    static Result<SkillPlan> resume(const KnownSkill &skill, const Supervision &supervision = {});
    static Result<SkillPlan> remove(const KnownSkill &skill, bool withCommands);
    /// Consent to the files as they are. No command runs.
    static Result<SkillPlan> review(const KnownSkill &skill);

    bool isReview() const { return isInPlace && phase == SkillPhase::Install && commands.empty(); }
    /// Of the files and their base, to know a stopped run's package again.
    std::string packageHash() const;
    /// What a command would do in the skill's folder, as far as its text tells: "deletes /srv; installs
    /// packages".
    std::string effectsOf(const std::string &command) const;
    /// Names and values, for people.
    std::vector<std::pair<std::string, std::string>> facts() const;
};

} // namespace tw
