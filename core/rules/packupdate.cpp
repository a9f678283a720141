#include "core/rules/packs.h"

namespace tw {
namespace {

/// Whether they match the same, but for the folders of the machine on which the pack was added.
bool isAsReleased(const Condition &held, const Condition &released)
{
    constexpr std::string_view anywhere = "$ANYWHERE";
    const auto isLocalFormOf = [&](const json::Value &value, const json::Value &form) {
        return form.text().starts_with(anywhere) && value.text().starts_with('/')
               && value.text().ends_with(form.text().substr(anywhere.size()));
    };
    const auto same = [&](const json::Value &value, const json::Value &form) {
        return value == form || isLocalFormOf(value, form);
    };
    return held.argument == released.argument && held.operation == released.operation
           && std::ranges::all_of(held.values(),
                                  [&](const json::Value &value) {
                                      return std::ranges::any_of(released.values(),
                                                                 std::bind_front(same, value));
                                  })
           && std::ranges::all_of(released.values(), [&](const json::Value &form) {
                  return std::ranges::any_of(held.values(),
                                             [&](const json::Value &value) { return same(value, form); });
              });
}

bool matchesAsReleased(const Policy &held, const Policy &released)
{
    return std::ranges::equal(held.when, released.when, isAsReleased)
           && held.targetTags == released.targetTags && held.allowFunctions == released.allowFunctions
           && held.denyFunctions == released.denyFunctions && held.constraints == released.constraints
           && held.after == released.after && held.unlessAfter == released.unlessAfter;
}

Policy withEditsOf(Policy newer, const Policy &held, const Policy &released)
{
    const auto carry = [&](auto Policy::*field) {
        if (held.*field != released.*field)
            newer.*field = held.*field;
    };
    carry(&Policy::callerTags);
    carry(&Policy::action);
    carry(&Policy::priority);
    carry(&Policy::enabled);
    carry(&Policy::expiresAt);
    return newer;
}

/// The newer policy with the edits of those before it. Where they differ the strictest counts, so that
/// loosening one loosens no other. Nothing if the user has removed them all.
std::optional<Policy> withEdits(const Policy &newer, const std::vector<const Policy *> &before,
                                const Rules &rules)
{
    std::vector<Policy> edited;
    for (const Policy *released : before) {
        if (const StoredPolicy *held = findByName(rules.policies, released->name))
            edited.push_back(withEditsOf(newer, held->rule, *released));
    }
    const auto strictness = [](const Policy &each) {
        return std::tuple(each.enabled, !each.expiresAt, each.callerTags.empty(), strictnessOf(each.action),
                          each.priority);
    };
    return edited.empty() ? std::nullopt : std::optional(std::ranges::max(edited, {}, strictness));
}

void planUpdateOf(const Pack &pack, const std::vector<Policy> &earlier, const Rules &rules,
                  PackUpdate &update)
{
    const auto releasedAs = [&](const std::string &name) {
        const auto found = std::ranges::find(earlier, name, &Policy::name);
        return found == earlier.end() ? nullptr : &*found;
    };
    for (const Policy &newer : pack.policies) {
        Strings names = pack.replaces.contains(newer.name) ? pack.replaces.at(newer.name) : Strings();
        if (releasedAs(newer.name))
            names.push_back(newer.name);
        // One that is new follows the pack as a whole.
        std::vector<const Policy *> before;
        for (const Policy &released : earlier) {
            if (names.empty() || std::ranges::count(names, released.name) > 0)
                before.push_back(&released);
        }
        std::optional<Policy> edited = withEdits(newer, before, rules);
        const StoredPolicy *same = findByName(rules.policies, newer.name);
        if (edited && !same)
            update.changes.policies.push_back(PolicyChange::adding(std::move(*edited)));
        else if (edited && releasedAs(newer.name) && matchesAsReleased(same->rule, *releasedAs(newer.name)))
            update.changes.policies.push_back(PolicyChange::editing(*same, std::move(*edited)));
    }
    for (const Policy &released : earlier) {
        const StoredPolicy *held = findByName(rules.policies, released.name);
        if (held && !matchesAsReleased(held->rule, released)) {
            // It is the user's own from now on, and no longer marks the pack as outdated.
            Policy own = held->rule;
            own.description = "Changed from a policy of the starter pack " + pack.id;
            update.changes.policies.push_back(PolicyChange::editing(*held, std::move(own)));
            update.kept.push_back(released.name);
        } else if (held && std::ranges::count(pack.policies, released.name, &Policy::name) == 0) {
            update.changes.policies.push_back(PolicyChange::removing(*held));
        }
    }
}

} // namespace

PackUpdate planPackUpdate(const Rules &rules, const OwnFiles &own, const Strings &ids)
{
    PackUpdate update;
    for (const Pack &pack : starterPacks(own)) {
        const std::int64_t held = pack.versionIn(rules).value_or(pack.version);
        if (held >= pack.version || (!ids.empty() && std::ranges::count(ids, pack.id) == 0))
            continue;
        update.packs.push_back(pack.id + " from version " + std::to_string(held) + " to "
                               + std::to_string(pack.version));
        planUpdateOf(pack, earlierPolicies(pack, held), rules, update);
    }
    return update;
}

} // namespace tw
