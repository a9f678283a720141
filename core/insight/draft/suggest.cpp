#include "core/insight/draft/suggest.h"

#include "core/store/rules/rulestore.h"
#include "core/store/search/trail.h"

namespace tw {

std::int64_t SuggestedAllowlist::calls() const
{
    std::int64_t sum = 0;
    for (const auto &[tool, count] : callsByTool)
        sum += count;
    return sum;
}

Result<std::vector<SuggestedAllowlist>>
suggestAllowlists(Store &store, const std::optional<std::string> &agent, const TimeSpan &period)
{
    Query query = Query::within(period);
    if (agent)
        query.require(queryField("agent"), *agent);
    std::map<std::string, SuggestedAllowlist> byAgent;
    // A search ignores case, and an allowlist does not.
    TW_TRY(trailOf(store)->scan(query, [&](const Entry &entry) {
        if (entry.caller && entry.caller == agent.value_or(*entry.caller) && entry.status != Status::Denied
            && entry.status != Status::Waiting)
            ++byAgent[*entry.caller].callsByTool[toolNameOf(entry)];
    }));

    TW_ASSIGN(const Rules rules, RuleStore(store).load());
    std::vector<SuggestedAllowlist> suggestions;
    for (auto &[caller, suggestion] : byAgent) {
        suggestion.allowlist = {.name = unusedName(rules.allowlists, "Tools of " + shortened(caller, 200)),
                                .agents = {caller}};
        for (const auto &[tool, count] : suggestion.callsByTool)
            suggestion.allowlist.tools.push_back(tool);
        suggestions.push_back(std::move(suggestion));
    }
    return suggestions;
}

} // namespace tw
