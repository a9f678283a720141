#pragma once

#include "core/base/result.h"
#include "core/base/strings.h"
#include "core/store/state/skillrecord.h"

#include <map>

namespace tw {

struct SkillFile {
    enum class Type { Plain, Program, Link };

    Type type = Type::Plain;
    std::string bytes; ///< For a link, its target.
    bool isPrivate = false; ///< Only its owner may read it.

    bool operator==(const SkillFile &) const = default;
};

/// By path within the skill. Held in memory, so that what was shown is what gets installed.
using SkillFiles = std::map<std::string, SkillFile>;

/// All but .git. Fails for a link that leads outside the folder, and for a device or a pipe.
Result<SkillFiles> readSourceFiles(const std::string &folder);
/// Also passes over what package managers and interpreters put there, unless it is `shipped`.
Result<SkillFiles> readInstalledFiles(const std::string &folder, const Strings &shipped = {});

/// Where a path leads through the skill's own links; nothing if that is outside it.
std::optional<std::string> resolveWithin(const SkillFiles &files, const std::string &path);

/// Removes the `obsolete` files and writes the others, never through a link.
Result<> writeSkillFiles(const std::string &folder, const SkillFiles &files, const Strings &obsolete);

Strings pathsOf(const SkillFiles &files);
Fingerprints fingerprintsOf(const SkillFiles &files);
/// The paths that were added, removed or changed.
Strings changedPaths(const Fingerprints &before, const Fingerprints &after);

/// A line for each file.
std::string listingOf(const SkillFiles &files);
/// As diffLines has it, with an "@" line before each file.
std::string diffOfFiles(const SkillFiles &before, const SkillFiles &after);

} // namespace tw
