#include "core/rules/tagrename.h"

#include "core/policy/toolkinds.h"

#include <set>

namespace tw {
namespace {

template<class P, class Visitor>
void visitTagLists(P &policy, const Visitor &visit)
{
    visit(policy.callerTags);
    visit(policy.targetTags);
    for (auto *lookback : {&policy.after, &policy.unlessAfter}) {
        if (*lookback)
            visit((*lookback)->targetTags);
    }
}

} // namespace

Strings tagsInUse(const Rules &rules)
{
    std::set<std::string> tags;
    const auto add = [&](const Strings &list) {
        std::ranges::transform(list, std::inserter(tags, tags.end()), normalizedName);
    };
    for (const StoredPolicy &stored : rules.policies)
        visitTagLists(stored.rule, add);
    for (const StoredAllowlist &stored : rules.allowlists)
        add(stored.rule.callerTags);
    for (const Agent &agent : rules.agents)
        add(agent.approvedTags);
    return {tags.begin(), tags.end()};
}

Result<ChangeSet> planTagRename(const Rules &rules, const std::string &from, const std::string &to)
{
    const std::string old = normalizedName(from);
    if (std::ranges::count(tagsInUse(rules), old) == 0)
        return fail(ErrorCode::NotFound, "nothing has the tag " + quote(from));
    if (isToolKind(old) || old == "mcp")
        return invalid("Toolwarden itself gives tools the tag " + quote(old) + ", so it cannot be renamed");
    if (old == "coding-agent")
        return invalid("each agent that is connected later gets the tag " + quote(old)
                       + ", so it cannot be renamed");
    if (trimmed(to).empty() || contains(to, ",") || (contains(to, "*") && !contains(old, "*")))
        return invalid("the new name must be one tag, without a *");

    const auto rename = [&](Strings &tags) {
        if (std::ranges::count(tags, old, normalizedName) == 0)
            return;
        for (const std::string &tag : std::exchange(tags, {}))
            addOnce(tags, normalizedName(tag) == old ? std::string(trimmed(to)) : tag);
    };
    ChangeSet changes;
    for (const StoredPolicy &stored : rules.policies)
        visitTagLists(*changes.policies.emplace_back(PolicyChange::editing(stored, stored.rule)).after,
                      rename);
    for (const StoredAllowlist &stored : rules.allowlists)
        rename(
            changes.allowlists.emplace_back(AllowlistChange::editing(stored, stored.rule)).after->callerTags);
    for (const Agent &agent : rules.agents)
        rename(
            changes.agentTags.emplace_back(AgentTagsChange{agent.id, agent.approvedTags, agent.approvedTags})
                .after);
    changes.dropNoOps();
    return changes;
}

} // namespace tw
