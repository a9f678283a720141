#pragma once

#include "core/rules/changeset.h"
#include "core/rules/severity.h"

#include <map>

namespace tw {

/// A few policies for a common wish, from resources/packs. Once added they are ordinary policies.
struct Pack {
    std::string id;
    std::string title;
    std::string summary;
    std::int64_t version = 1;
    bool isRecommended = false;
    std::vector<Policy> policies;
    /// By a policy's name, those of the version before whose work it takes over under another name.
    std::map<std::string, Strings> replaces;

    /// The finding that a recorded call makes if a policy would have stopped it.
    struct Rating {
        Severity severity = Severity::Medium;
        std::string kind; ///< If it is not the name of the effect.
        std::string remark; ///< What to say of the file, such as "which holds secrets".
    };
    std::map<std::string, Rating> ratings; ///< By a policy's name.

    /// The version that the rules hold, going by their descriptions.
    std::optional<std::int64_t> versionIn(const Rules &rules) const;
    bool isOutdatedIn(const Rules &rules) const { return versionIn(rules).value_or(version) < version; }
};

constexpr std::string_view selfProtectionPack = "protect-toolwarden";

/// For any agent that the read-only pack should hold.
constexpr std::string_view readOnlyTag = "read-only";

/// Path patterns for what packs guard of Toolwarden and the coding agents. None names a folder of this
/// machine.
struct OwnFiles {
    Strings settings; ///< `$AGENT_SETTINGS` in a pack.
    Strings folders; ///< `$AGENT_FOLDERS`
};

/// The title of a policy's pack, or else what its name has before a colon. Empty if neither.
std::string groupOf(const Policy &policy);

/// The recommended ones first, and each group by priority.
std::vector<Pack> starterPacks(const OwnFiles &own);
/// The policies of a pack's earlier version; none if this release does not know it.
std::vector<Policy> earlierPolicies(const Pack &pack, std::int64_t version);

/// Policies that look back, for a person to start from.
std::vector<Policy> policyTemplates();

/// Adds the policies of these packs, passing over those whose names are taken.
Result<ChangeSet> planPacks(const Rules &rules, const OwnFiles &own, const Strings &ids);
Strings recommendedPacks();

struct PackUpdate {
    ChangeSet changes;
    Strings packs; ///< "secrets from version 1 to 2"
    Strings kept; ///< The policies that stay as they are, since the user has changed what they match.
};

/// Brings the packs that the rules hold to their newest versions: those that are named, or else all.
/// What the user has changed in a policy carries over, and one that they removed does not come back.
PackUpdate planPackUpdate(const Rules &rules, const OwnFiles &own, const Strings &ids = {});

} // namespace tw
