#include "core/rules/impact.h"

#include "core/policy/patternindex.h"

namespace tw {

std::vector<Impact> impactOfTags(const std::vector<StoredPolicy> &policies, const Strings &tags)
{
    std::vector<Impact> impacts;
    for (const Impact::Side side : {Impact::Side::Caller, Impact::Side::Target}) {
        for (const StoredPolicy &stored : policies) {
            const Strings &patterns =
                side == Impact::Side::Caller ? stored.rule.callerTags : stored.rule.targetTags;
            Strings through;
            std::ranges::copy_if(tags, std::back_inserter(through), [&](const std::string &tag) {
                return std::ranges::any_of(patterns,
                                           [name = normalizedName(tag)](const std::string &pattern) {
                                               return matchesWildcard(normalizedName(pattern), name);
                                           });
            });
            if (stored.rule.enabled && (patterns.empty() || !through.empty()))
                impacts.push_back({side, &stored.rule, std::move(through)});
        }
    }
    return impacts;
}

} // namespace tw
