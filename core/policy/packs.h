#pragma once

#include "core/policy/changeset.h"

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

/// What that pack guards. It differs from one machine to the next.
struct OwnFiles {
    std::string storeFolder;
    Strings programsAndConfigs;
};

std::vector<Pack> starterPacks(const OwnFiles &own);

/// Adds the policies of these packs, passing over those whose names are taken.
Result<ChangeSet> planPacks(const Rules &rules, const OwnFiles &own, const Strings &ids);

} // namespace tw
