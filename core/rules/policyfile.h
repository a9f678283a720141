#pragma once

#include "core/rules/changeset.h"

namespace tw {

/// The contents of a file of rules.
struct PolicyFile {
    std::vector<Policy> policies; ///< Among equal priorities, the one that decides first comes first.
    std::optional<std::vector<Allowlist>> allowlists;
    json::Value settings; ///< An object of the settings that the file names, or null.
    bool listsPolicies = true; ///< False for a file of only allowlists or settings.
    bool isExport = false; ///< The order of ties is that of a store, and worth restoring.

    static PolicyFile of(const std::vector<StoredPolicy> &policies);
};

/// Takes an export, a bare array, one policy, JSON Lines, or an agentfield.yaml.
Result<PolicyFile> parsePolicyFile(const std::string &text);
/// Reads standard input for "-". Errors name the file.
Result<PolicyFile> readPolicyFile(const std::string &path);

std::string exportPolicyFile(const Rules &rules);

struct ImportOptions {
    bool replace = false; ///< Remove what the file does not have.
    bool settings = false;
};

/// The changes that bring a file into the rules, matching by name.
Result<ChangeSet> planImport(const Rules &rules, const PolicyFile &file, ImportOptions options);

struct RestoreOptions {
    bool allowlists = false;
    bool settings = false;
};

/// The changes that make the policies those of `wanted`, in the same order.
Result<ChangeSet> planRestore(const Rules &rules, const Rules &wanted, RestoreOptions options);

} // namespace tw
