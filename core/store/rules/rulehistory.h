#pragma once

#include "core/audit/actor.h"
#include "core/audit/entry.h"
#include "core/json/fields.h"
#include "core/rules/policyfile.h"
#include "core/store/storeview.h"
#include "core/store/trail/ledger.h"

namespace tw {

/// One saved change to the policies, the allowlists or the settings.
struct RuleVersion {
    std::int64_t number = 0; ///< From 1. Version 0 is a new store.
    Timestamp time;
    Actor actor;
    std::vector<Entry> changes; ///< Its admin entries.

    /// `changed policy "Refunds"`, or for several, "3 added, 1 removed".
    std::string summary() const;
};

/// Every state that the rules have been in, read back from the admin entries.
class RuleHistory {
public:
    static Result<RuleHistory> load(Store &store);

    /// The oldest first.
    const std::vector<RuleVersion> &versions() const { return m_versions; }

    /// The version that was in force when an entry was recorded.
    std::int64_t versionBefore(EntryId id) const;
    /// Reads a version's number, or an age or a time at which it was in force.
    Result<std::int64_t> parseVersion(std::string_view text) const;

    /// Without agents. The ids of its rules only tell their age.
    Result<Rules> rulesAt(std::int64_t version) const;

private:
    friend json::Fields<RuleHistory>;

    std::vector<RuleVersion> m_versions;
};

} // namespace tw
