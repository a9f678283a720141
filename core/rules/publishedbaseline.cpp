#include "core/rules/publishedbaseline.h"

#include "core/json/parse.h"
#include "core/json/write.h"

namespace tw {
namespace {

/// Passing over a kind of rule could widen access.
template<class T>
Result<> refuseUnknownMembers(const json::Value &object)
{
    for (const json::Member &member : object.members()) {
        if (std::ranges::count(json::namesOfFields<T>(), member.key) == 0)
            return invalid(quote(member.key) + " is not known");
    }
    return {};
}

} // namespace

GroupRules GroupRules::of(const Rules &rules)
{
    GroupRules group{.settings = rules.settings};
    std::ranges::transform(rules.policies, std::back_inserter(group.policies), &StoredPolicy::rule);
    std::ranges::transform(rules.allowlists, std::back_inserter(group.allowlists), &StoredAllowlist::rule);
    for (const Agent &agent : rules.agents)
        group.agents.push_back(
            {.id = agent.id, .approvedTags = agent.approvedTags, .standing = agent.standing});
    return group;
}

Rules GroupRules::toRules() const
{
    Rules rules{.agents = agents, .settings = settings};
    for (const Policy &policy : policies)
        rules.policies.push_back({PolicyId(rules.policies.size() + 1), policy});
    for (const Allowlist &allowlist : allowlists)
        rules.allowlists.push_back({AllowlistId(rules.allowlists.size() + 1), allowlist});
    std::ranges::sort(rules.agents, {}, &Agent::id);
    return rules;
}

const GroupRules &PublishedBaseline::rulesFor(std::string_view group) const
{
    static const GroupRules none;
    const auto own = std::ranges::find(groups, group, &GroupRules::group);
    return own != groups.end() ? *own : group.empty() ? none : rulesFor({});
}

std::string PublishedBaseline::describe() const
{
    Strings parts;
    for (const GroupRules &each : groups)
        parts.push_back(
            (each.group.empty() ? "" : "for " + each.group + ", ")
            + counted(std::ssize(each.policies), "policy", "policies")
            + (each.allowlists.empty() ? "" : " and " + counted(std::ssize(each.allowlists), "allowlist"))
            + (each.settings.mode == Mode::Observe ? ", observing" : ", enforced") + ", sharing "
            + std::string(nameOf(each.sharing)));
    return parts.empty() ? "no rules" : joined(parts, "; ");
}

std::string PublishedBaseline::warningInPlaceOf(const PublishedBaseline &current) const
{
    const auto isLifted = [&](const GroupRules &each) {
        return rulesFor(each.group).settings.mode == Mode::Observe
               && current.rulesFor(each.group).toRules().enforcesAnything();
    };
    return std::ranges::any_of(groups, isLifted) || std::ranges::any_of(current.groups, isLifted)
               ? "while it only observes, the rules that baseline " + std::to_string(current.version)
                     + " enforces stop nothing either"
               : "";
}

std::string PublishedBaseline::signedWith(const SigningKey &key) const
{
    return key.sign(json::write(json::encode(*this)));
}

Result<PublishedBaseline> PublishedBaseline::verify(std::string_view signedText, const PublicKey &key)
{
    constexpr std::string_view tooNew = "it needs a newer version of Toolwarden";
    TW_ASSIGN(const std::string_view text, verifiedText(signedText, key));
    TW_ASSIGN(const json::Value document, json::parseStored(text).within(tooNew));
    TW_TRY(refuseUnknownMembers<PublishedBaseline>(document).within(tooNew));
    for (const json::Value &group : document["groups"].items())
        TW_TRY(refuseUnknownMembers<GroupRules>(group).within(tooNew));
    return json::decode<PublishedBaseline>(document).within(tooNew);
}

} // namespace tw
