#include "core/insight/asks/answers.h"

#include "core/audit/entryformat.h"
#include "core/audit/scrubber.h"
#include "core/gate/grantmatch.h"
#include "core/insight/asks/pastasks.h"
#include "core/insight/recalledrow.h"
#include "core/insight/recordedcall.h"
#include "core/rules/localfacts.h"
#include "core/rules/wording.h"
#include "core/store/state/approvalstore.h"
#include "core/store/trail/eventidentity.h"
#include <re2/re2.h>

namespace tw {
namespace {

constexpr std::chrono::days sessionGrantLifetime(7);
constexpr std::chrono::hours retryLifetime(1);

/// Calls may differ in what the trail hides. And to a rule that looks back, one more of the same is the very
/// thing to ask about.
bool isSameQuestion(const Entry &a, const Entry &b)
{
    const auto question = [](const Entry &row) {
        return std::tuple(row.caller, row.session, row.policy, Grant::placeOf(row, GrantScope::Retry));
    };
    return question(a) == question(b) && !hasHiddenValues(a) && CountNote::in(b).earlierRows.empty();
}

/// A command that is fed a text does what that text says, which a rule on commands does not see.
bool isFed(const std::string &line, const Policy &rule)
{
    const auto followsPipe = [&](const json::Value &command) {
        const std::string program(command.text().substr(0, command.text().find(' ')));
        // Anywhere after one, since a subshell, a group or a wrapper passes its input on.
        return RE2::PartialMatch(line, R"((?s)(^|[^|])\|([^|].*)?)" + RE2::QuoteMeta(program));
    };
    return contains(line, "<") || std::ranges::any_of(rule.when, [&](const Condition &each) {
               return std::ranges::any_of(each.values(), followsPipe);
           });
}

/// The rule's calls, or just the same line where the rule would allow too much or not the call itself.
Draft likeCallsOf(const Decider &decider, const Entry &entry, const Draft &rule)
{
    const Call call = callOf(entry);
    const std::string line(call.input["command"].text());
    if (line.empty()
        || (!isFed(line, rule.policy)
            && grantAllowing(decider, call, currentFacts(), {{.likeCalls = rule.policy}})))
        return rule;
    Draft same{rule.policy};
    same.policy.targetTags.clear();
    same.policy.when = {{"command", Operator::Equal, line}};
    if (hasHiddenValues(entry))
        same.caveats.emplace_back("none will be recognised, since the trail hides a part of the line");
    return same;
}

/// What today's rules ask about a recorded call, and whether grants answer that.
class RecordedAsk {
public:
    static Result<RecordedAsk> of(Store &store, const Decider &decider, const Entry &entry)
    {
        TW_ASSIGN(RecalledRow recalled, RecalledRow::of(store, decider, entry));
        Strings asking = askingPolicies(decider, callOf(entry), recalled.facts(), entry.policy);
        return RecordedAsk(decider, entry, std::move(recalled), std::move(asking));
    }

    const Entry &entry() const { return m_entry; }
    const Strings &askedBy() const { return m_askedBy; }
    bool isAnsweredBy(std::vector<Grant> grants)
    {
        std::erase_if(grants, [&](const Grant &grant) { return !grant.reaches(m_entry, m_askedBy); });
        return !hasHiddenValues(m_entry)
               && grantAllowing(m_decider, callOf(m_entry), m_recalled.facts(), grants);
    }

private:
    RecordedAsk(const Decider &decider, const Entry &entry, RecalledRow recalled, Strings askedBy)
        : m_decider(decider)
        , m_entry(entry)
        , m_recalled(std::move(recalled))
        , m_askedBy(std::move(askedBy))
    {
    }

    const Decider &m_decider;
    const Entry &m_entry;
    RecalledRow m_recalled;
    Strings m_askedBy;
};

Result<Grant> grantFor(const RecordedAsk &ask, GrantScope scope, std::optional<Timestamp> until)
{
    const Entry &call = ask.entry();
    const OptionalText place = Grant::placeOf(call, scope);
    if (!place)
        return invalid("call " + std::to_string(number(call.id)) + " was made in no "
                       + std::string(nameOf(scope)));
    if (scope == GrantScope::Agent && !until)
        return invalid("a yes for all of an agent's like calls needs a time at which it ends");
    if (scope == GrantScope::Session)
        until = until.value_or(now() + sessionGrantLifetime);
    return Grant{.scope = scope,
                 .agent = call.caller.value_or(""),
                 .place = *place,
                 .askedBy = ask.askedBy(),
                 .what = shortened(call.function + ' ' + summarize(call), 200),
                 .expires = until};
}

/// The grants that a yes gives, and the other calls that it answers.
struct Reach {
    std::vector<Grant> grants;
    std::set<EntryId> released;
};

Result<Reach> reachOfYes(Store &store, std::span<const EntryId> ids, const Answer &answer)
{
    TW_ASSIGN(const auto deadlines, ApprovalStore(store).deadlines());
    std::vector<Entry> allowed;
    std::vector<Entry> others;
    for (const auto &[id, deadline] : deadlines) {
        TW_ASSIGN(Entry call, loadCall(*ownTrailOf(store), id));
        (std::ranges::count(ids, id) > 0 ? allowed : others).push_back(std::move(call));
    }
    Reach reach;
    for (const Entry &call : others) {
        if (std::ranges::any_of(allowed, [&](const Entry &each) { return isSameQuestion(each, call); }))
            reach.released.insert(call.id);
    }
    if (!answer.scope)
        return reach;

    TW_ASSIGN(const Decider decider, currentDecider(store));
    for (const Entry &call : allowed) {
        TW_ASSIGN(RecordedAsk ask, RecordedAsk::of(store, decider, call));
        if (ask.isAnsweredBy(reach.grants))
            continue;
        TW_ASSIGN(Grant grant, grantFor(ask, *answer.scope, answer.until));
        grant.likeCalls = likeCallsOf(decider, call, draftAllowing(decider, call)).policy;
        reach.grants.push_back(std::move(grant));
    }
    for (const Entry &call : others) {
        TW_ASSIGN(RecordedAsk ask, RecordedAsk::of(store, decider, call));
        if (ask.isAnsweredBy(reach.grants))
            reach.released.insert(call.id);
    }
    return reach;
}

} // namespace

std::string describeLikeCalls(const Draft &likeCalls)
{
    const std::string which = describeConditions(likeCalls.policy);
    return describeFunctions(likeCalls.policy) + (which.empty() ? "" : " when " + shortened(which, 400))
           + (likeCalls.caveats.empty() ? "" : "; " + joined(likeCalls.caveats, "; "));
}

Result<std::vector<WaitingCall>> waitingCalls(Store &store)
{
    std::vector<WaitingCall> calls;
    TW_ASSIGN(const auto deadlines, ApprovalStore(store).deadlines());
    if (deadlines.empty())
        return calls;
    TW_ASSIGN(const Decider decider, currentDecider(store));
    for (const auto &[id, deadline] : deadlines) {
        TW_ASSIGN(const Entry entry, loadCall(*ownTrailOf(store), id));
        TW_ASSIGN(const OptionalText prompt, promptBefore(store, entry));
        const Draft rule = draftAllowing(decider, entry);
        calls.push_back({entry, deadline, prompt, Grant::placeOf(entry, GrantScope::Project), rule,
                         likeCallsOf(decider, entry, rule)});
    }
    return calls;
}

Result<std::vector<Grant>> answerCalls(Store &store, const Actor &actor, std::span<const EntryId> ids,
                                       const Answer &answer)
{
    TW_ASSIGN(Reach reach, answer.allows ? reachOfYes(store, ids, answer) : Reach());
    const Approval approval{answer.allows, actor.name, answer.note};
    ApprovalStore approvals(store);
    TW_TRY(store.transaction([&]() -> Result<> {
        for (const EntryId id : ids)
            TW_TRY(approvals.answer(id, approval));
        for (Grant &grant : reach.grants) {
            TW_ASSIGN(grant, GrantStore(store).add(grant, actor));
        }
        TW_ASSIGN(const auto stillOpen, approvals.deadlines());
        for (const EntryId id : reach.released)
            TW_TRY(stillOpen.contains(id) ? approvals.answer(id, approval) : Result<>());
        return {};
    }));
    return reach.grants;
}

Result<Grant> allowRetry(Store &store, const Actor &actor, EntryId missed)
{
    TW_ASSIGN(const Entry call, loadCall(*ownTrailOf(store), missed));
    const std::string name = "call " + std::to_string(number(missed));
    if (!wasMissed(call))
        return invalid(name + " is not an ask that went unanswered");
    if (hasHiddenValues(call))
        return invalid("a part of " + name
                       + " is redacted or cut, so its retry cannot be told from another call");
    TW_ASSIGN(const Decider decider, currentDecider(store));
    TW_ASSIGN(const RecordedAsk ask, RecordedAsk::of(store, decider, call));
    TW_ASSIGN(Grant grant, grantFor(ask, GrantScope::Retry, now() + retryLifetime));
    TW_TRY(store.transaction([&]() -> Result<> {
        TW_ASSIGN(grant, GrantStore(store).add(grant, actor));
        return ApprovalStore(store).close(missed);
    }));
    return grant;
}

} // namespace tw
