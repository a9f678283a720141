#pragma once

#include "core/policy/rules.h"

namespace tw {

/// One rule added (no `before`), removed (no `after`) or edited.
/// `before` is what the author saw; the store refuses the change if that is no longer what it holds.
template<class Rule>
struct Change {
    typename Rule::Id id{};
    std::optional<Rule> before;
    std::optional<Rule> after;
    Timestamp createdAt; ///< Set by the store, so that undoing a removal brings the same rule back.

    static Change adding(Rule rule) { return {.after = std::move(rule)}; }
    static Change removing(const Stored<Rule> &stored) { return {stored.id, stored.rule, std::nullopt}; }
    static Change editing(const Stored<Rule> &stored, Rule rule)
    {
        return {stored.id, stored.rule, std::move(rule)};
    }

    const std::string &name() const { return after ? after->name : before->name; }
    bool operator==(const Change &) const = default;
};

using PolicyChange = Change<Policy>;
using AllowlistChange = Change<Allowlist>;

struct SettingsChange {
    Settings before;
    Settings after;

    bool operator==(const SettingsChange &) const = default;
};

/// The approved tags of an agent.
struct AgentTagsChange {
    std::string agent;
    Strings before;
    Strings after;

    bool operator==(const AgentTagsChange &) const = default;
};

/// Changes that are applied together or not at all.
struct ChangeSet {
    std::vector<PolicyChange> policies;
    std::vector<AllowlistChange> allowlists;
    std::optional<SettingsChange> settings;
    std::vector<AgentTagsChange> agentTags;

    bool isEmpty() const { return policies.empty() && allowlists.empty() && !settings && agentTags.empty(); }
    void dropNoOps();
    ChangeSet inverted() const;
    /// The rules as a store would hold them afterwards, without its checks.
    Rules appliedTo(Rules rules) const;
    bool operator==(const ChangeSet &) const = default;
};

/// What happens to one rule, for a preview or a report.
struct ChangeNote {
    enum class Type { Add, Update, Remove };

    Type type;
    std::string noun;
    std::string name;
    std::string effect; ///< What the rule does, or did.
    Strings details; ///< For an update, each field that differs.
};

/// A rule that is removed and added again under one name counts as updated.
std::vector<ChangeNote> describeChanges(const ChangeSet &changes);
/// "2 added, 1 changed", or "nothing changed"
std::string summarizeChanges(const std::vector<ChangeNote> &notes);

/// "priority: 100 → 200", one line for each field that differs between two JSON objects.
Strings describeDifferences(const json::Value &before, const json::Value &after);

} // namespace tw
