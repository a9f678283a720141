#pragma once

#include "core/platform/filetree.h"
#include "core/store/state/skillrecord.h"

namespace tw {

/// Held in memory, so that what was shown is what gets installed.
using SkillFiles = FileTree;

/// All but .git. Fails for a link that leads outside the folder, and for a device or a pipe.
Result<SkillFiles> readSourceFiles(const std::string &folder);
/// Also passes over what package managers and interpreters put there, unless it is `shipped`.
Result<SkillFiles> readInstalledFiles(const std::string &folder, const Strings &shipped = {});

/// Where a path leads through the skill's own links; nothing if that is outside it.
std::optional<std::string> resolveWithin(const SkillFiles &files, const std::string &path);

Strings pathsOf(const SkillFiles &files);
Fingerprints fingerprintsOf(const SkillFiles &files);
/// The paths that were added, removed or changed.
Strings changedPaths(const Fingerprints &before, const Fingerprints &after);

/// A line for each file.
std::string listingOf(const SkillFiles &files);
/// As diffLines has it, with an "@" line before each file.
std::string diffOfFiles(const SkillFiles &before, const SkillFiles &after);

} // namespace tw
