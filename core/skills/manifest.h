#pragma once

#include "core/base/result.h"
#include "core/base/strings.h"

namespace tw {

/// The frontmatter of a SKILL.md.
struct SkillManifest {
    std::string name;
    std::string description;
    std::string compatibility;
    std::string license;
    std::string allowedTools;

    /// Errors give the line. The name of a skill that is already in a folder may be left to `folderName`.
    static Result<SkillManifest> parse(const std::string &text, const std::string &folderName = {});
};

/// The commands of a SKILL.md's !`command` lines and ```! blocks, which an agent runs as it loads the skill.
Strings inlineCommandsOf(const std::string &text);

} // namespace tw
