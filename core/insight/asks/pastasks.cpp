#include "core/insight/asks/pastasks.h"

#include "core/insight/recordedcall.h"
#include "core/json/write.h"
#include "core/rules/localfacts.h"
#include "core/store/search/auditsearch.h"
#include "core/store/state/approvalstore.h"
#include "core/store/state/grantstore.h"

namespace tw {
namespace {

constexpr std::int64_t asksRead = 1000;
constexpr std::int64_t yesesForRule = 3;

/// Counts asks under a key as they come, newest first, until one ends that key's count.
class AskCounter {
public:
    void add(const std::string &key, const Entry &ask, const Draft &rule = {})
    {
        if (m_ended.contains(key))
            return;
        const auto [place, isNew] = m_places.try_emplace(key, m_asks.size());
        if (isNew)
            m_asks.push_back({ask, 0, rule});
        ++m_asks[place->second].times;
    }
    void end(const std::string &key) { m_ended.insert(key); }
    std::vector<RepeatedAsk> take() { return std::move(m_asks); }

private:
    std::vector<RepeatedAsk> m_asks;
    std::unordered_map<std::string, std::size_t> m_places;
    std::set<std::string> m_ended;
};

/// A rule that outranked one that looks back would switch that off for good.
bool deservesRule(const Decider &decider, const Entry &ask)
{
    const StoredPolicy *asking = findByName(decider.rules().policies, ask.policy.value_or(""));
    return !(asking && asking->rule.looksBack())
           && decider.decide(callOf(ask), currentFacts()).action == Action::Ask;
}

} // namespace

bool wasMissed(const Entry &call)
{
    return call.decision == Action::Ask && call.status == Status::Denied && !call.answeredBy
           && call.enforced == true && call.source != importSource
           && !call.reason.value_or("").ends_with(leftToAgentReason);
}

Result<PastAsks> readPastAsks(Store &store)
{
    TW_ASSIGN(const Decider decider, currentDecider(store));
    TW_ASSIGN(const std::vector<EntryId> closed, ApprovalStore(store).closed());
    Query query = Query::within({.first = now() - std::chrono::days(30)});
    query.require(queryField("decision"), nameOf(Action::Ask));

    AskCounter missed;
    AskCounter allowed;
    TW_TRY(AuditSearch(store).eachMatch(query, {.limit = asksRead}, [&](const Entry &ask) -> Result<> {
        const bool isClosed = std::ranges::binary_search(closed, ask.id);
        const std::string call = *Grant::placeOf(ask, GrantScope::Retry) + ask.caller.value_or("");
        wasMissed(ask) && !isClosed ? missed.add(call, ask) : missed.end(call);
        if (!ask.answeredBy)
            return {};
        const Draft rule = draftAllowing(decider, ask);
        const std::string likeCalls = json::write(toJson(rule.policy));
        ask.status != Status::Denied && !isClosed ? allowed.add(likeCalls, ask, rule)
                                                  : allowed.end(likeCalls);
        return {};
    }));
    PastAsks past{missed.take(), allowed.take()};
    std::erase_if(past.oftenAllowed, [&](const RepeatedAsk &each) {
        return each.times < yesesForRule || !deservesRule(decider, each.entry);
    });
    return past;
}

} // namespace tw
