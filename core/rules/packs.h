#pragma once

#include "core/rules/changeset.h"

namespace tw {

/// A few policies for a common wish. Once added they are ordinary policies.
struct Pack {
    std::string id;
    std::string title;
    std::string summary;
    std::vector<Policy> policies;
};

constexpr std::string_view selfProtectionPack = "protect-toolwarden";

/// For any agent that the read-only pack should hold.
constexpr std::string_view readOnlyTag = "read-only";

/// The files of Toolwarden and of the coding agents, which packs guard.
struct OwnFiles {
    std::string storeFolder;
    Strings programsAndConfigs;
    // Path patterns.
    Strings hookSettings;
    Strings agentFolders;
    Strings agentCredentials;
};

std::vector<Pack> starterPacks(const OwnFiles &own);

/// Adds the policies of these packs, passing over those whose names are taken.
Result<ChangeSet> planPacks(const Rules &rules, const OwnFiles &own, const Strings &ids);

} // namespace tw
