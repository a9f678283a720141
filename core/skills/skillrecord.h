#pragma once

#include "core/json/value.h"
#include "core/skills/lifecycle.h"
#include "core/skills/skillfiles.h"
#include "core/text/timestamp.h"

namespace tw {

/// What was consented to, for the skill in one folder.
struct SkillRecord {
    /// A run that stopped, and can be resumed.
    struct Unfinished {
        SkillPhase phase = SkillPhase::Install;
        std::string package; ///< A hash of the files that it was about.
        std::vector<SkillCommand> commands;
        std::int64_t done = 0;
        std::string source; ///< It becomes the skill's once the run is complete.
    };

    std::string name;
    std::string path;
    std::string source; ///< A folder or a git URL; empty for a skill that was only reviewed.
    std::string consentedBy;
    Timestamp consentedAt;
    Strings shipped; ///< The files that came from the source, as opposed to from its commands.
    Fingerprints files;
    std::optional<Unfinished> unfinished;

    json::Object toStoredJson() const;
    static Result<SkillRecord> fromStoredJson(const json::Value &object);
};

/// For the audit trail.
json::Object toJson(const SkillRecord &record);

} // namespace tw
