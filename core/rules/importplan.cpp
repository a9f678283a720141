#include "core/rules/policyfile.h"

#include <map>

namespace tw {
namespace {

/// Pairs incoming rules with stored ones by name. `keepsId` says whether a pair can be an edit.
template<class Rule, class KeepsId>
std::vector<Change<Rule>> mergeByName(const std::vector<Stored<Rule>> &stored,
                                      const std::vector<Rule> &incoming, bool replace, KeepsId keepsId)
{
    std::map<std::string_view, const Stored<Rule> *> unpaired;
    for (const Stored<Rule> &each : stored)
        unpaired.emplace(each.rule.name, &each);

    std::vector<Change<Rule>> changes;
    for (const Rule &rule : incoming) {
        const auto node = unpaired.extract(rule.name);
        const Stored<Rule> *existing = node ? node.mapped() : nullptr;
        if (keepsId(rule, existing) && existing) {
            changes.push_back(Change<Rule>::editing(*existing, rule));
            continue;
        }
        if (existing)
            changes.push_back(Change<Rule>::removing(*existing));
        changes.push_back(Change<Rule>::adding(rule));
    }
    if (replace) {
        for (const auto &[name, left] : unpaired)
            changes.push_back(Change<Rule>::removing(*left));
    }
    return changes;
}

} // namespace

Result<ChangeSet> planImport(const Rules &rules, const PolicyFile &file, ImportOptions options)
{
    // Age breaks ties. To restore the file's order, a policy that is too old for its place is made anew.
    constexpr auto newest = PolicyId(std::numeric_limits<std::int64_t>::max());
    std::map<std::int64_t, PolicyId> lastAtPriority;
    const auto isOldEnough = [&](const Policy &policy, const StoredPolicy *existing) {
        PolicyId &last = lastAtPriority[policy.priority];
        last = existing && existing->id > last ? existing->id : newest;
        return last != newest || !(file.isExport || options.replace);
    };

    ChangeSet changes;
    changes.policies =
        mergeByName(rules.policies, file.policies, options.replace && file.listsPolicies, isOldEnough);
    if (file.allowlists) {
        changes.allowlists = mergeByName(rules.allowlists, *file.allowlists, options.replace,
                                         [](const Allowlist &, const StoredAllowlist *) { return true; });
    }
    if (options.settings && !file.settings.isNull()) {
        TW_ASSIGN(const Settings after, withValues(rules.settings, file.settings).within("settings"));
        changes.settings = {rules.settings, after};
    }
    changes.dropNoOps();
    return changes;
}

PolicyFile PolicyFile::of(const std::vector<StoredPolicy> &policies)
{
    PolicyFile file{.isExport = true};
    std::ranges::transform(policies, std::back_inserter(file.policies), &StoredPolicy::rule);
    return file;
}

Result<ChangeSet> planRestore(const Rules &rules, const Rules &wanted, RestoreOptions options)
{
    PolicyFile file = PolicyFile::of(wanted.policies);
    file.settings = toJson(wanted.settings);
    if (options.allowlists)
        std::ranges::transform(wanted.allowlists, std::back_inserter(file.allowlists.emplace()),
                               &StoredAllowlist::rule);
    return planImport(rules, file, {.replace = true, .settings = options.settings});
}

} // namespace tw
