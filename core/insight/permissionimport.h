#pragma once

#include "core/agents/permissions/agentpermissions.h"
#include "core/rules/changeset.h"
#include "core/store/store.h"

namespace tw {

/// What becomes of each of an agent's own rules as a policy.
struct PermissionImport {
    enum class Remark { None, Unused, Covered, Duplicate, Inexact, SwitchedOff, LeftOut };

    struct Item {
        std::string rule;
        Policy policy;
        Remark remark = Remark::None;
        std::string explanation;

        bool isImported(bool tidies) const;
    };

    std::vector<Item> items; ///< In evaluation order.
    /// Allows of earlier imports, with the priorities that put them below these.
    std::vector<Policy> lowered;
    std::int64_t callsRead = 0; ///< With none, no rule is called unused.
    Strings notes;

    /// The denials that lead the rules go above the store's policies, and the rest below, so that no imported
    /// allow gets round a policy that is there.
    static Result<PermissionImport> review(Store &store, const AgentPermissions &permissions,
                                           bool forAllAgents);

    /// A policy of the same name is replaced. `tidies` leaves out what is covered, and allows that were never
    /// used.
    Result<ChangeSet> plan(const Rules &rules, bool tidies) const;
    /// "212 rules: 3 duplicate, 40 never used."
    std::string describe() const;
};

template<>
struct EnumNames<PermissionImport::Remark> {
    static constexpr std::array<std::string_view, 7> names{
        "exact", "never used", "covered", "duplicate", "not exact", "switched off", "left out"};
};

} // namespace tw
