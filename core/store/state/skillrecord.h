#pragma once

#include "core/base/enumnames.h"
#include "core/base/timestamp.h"
#include "core/json/value.h"

#include <map>

namespace tw {

enum class SkillPhase { Install, Update, Uninstall };

template<>
struct EnumNames<SkillPhase> {
    static constexpr std::array<std::string_view, 3> names{"install", "update", "uninstall"};
};

struct SkillCommand {
    std::string text; ///< With variables filled in: exactly what is shown, and what `bash -c` gets.
    std::string description;

    bool operator==(const SkillCommand &) const = default;
};

/// From path to hash.
using Fingerprints = std::map<std::string, std::string>;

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
