#pragma once

#include "core/rules/rulecodec.h"
#include "core/rules/signing.h"

namespace tw {

/// The rules that a baseline has for one group of machines.
struct GroupRules {
    std::string group; ///< Empty for the machines whose group has none of its own.
    Sharing sharing = Sharing::Arguments;
    std::vector<Policy> policies; ///< In evaluation order.
    std::vector<Allowlist> allowlists;
    std::vector<Agent> agents;
    Settings settings;

    /// Without the agents' keys and addresses.
    static GroupRules of(const Rules &rules);
    Rules toRules() const;

    bool operator==(const GroupRules &) const = default;
};
TW_JSON_FIELDS(GroupRules, group, sharing, policies, allowlists, agents, settings);

/// One version of a team's baseline, whole, as the hub signs it.
struct PublishedBaseline {
    std::int64_t version = 0;
    Timestamp time;
    std::string by;
    std::vector<GroupRules> groups;

    /// A group's own rules, else those for all, else none.
    const GroupRules &rulesFor(std::string_view group) const;

    /// "12 policies, enforced, sharing arguments; for ci: …"
    std::string describe() const;
    /// Empty unless it only observes for machines on which `current` blocks something.
    std::string warningInPlaceOf(const PublishedBaseline &current) const;

    std::string signedWith(const SigningKey &key) const;
    /// It fails for one that holds anything that this version of Toolwarden does not know.
    static Result<PublishedBaseline> verify(std::string_view signedText, const PublicKey &key);
};
TW_JSON_FIELDS(PublishedBaseline, version, time, by, groups);

} // namespace tw
