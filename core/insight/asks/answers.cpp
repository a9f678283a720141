#include "core/insight/asks/answers.h"

#include "core/audit/entryformat.h"
#include "core/audit/scrubber.h"
#include "core/insight/asks/pastasks.h"
#include "core/insight/recordedcall.h"
#include "core/store/rules/rulestore.h"
#include "core/store/state/approvalstore.h"
#include "core/store/trail/eventidentity.h"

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

Result<Grant> grantFor(const Entry &call, GrantScope scope, std::optional<Timestamp> until)
{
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
                 .askedBy = call.policy,
                 .what = shortened(call.function + ' ' + summarize(call), 200),
                 .expires = until};
}

bool isGranted(const WaitingCall &call, const std::vector<Grant> &grants)
{
    return std::ranges::any_of(grants, [&](const Grant &grant) {
        return grant.likeCalls == call.likeCalls.policy && grant.reaches(call.entry, call.entry.policy);
    });
}

} // namespace

Result<std::vector<WaitingCall>> waitingCalls(Store &store)
{
    std::vector<WaitingCall> calls;
    TW_ASSIGN(const auto deadlines, ApprovalStore(store).deadlines());
    if (deadlines.empty())
        return calls;
    TW_ASSIGN(Rules rules, RuleStore(store).load());
    const Decider decider = deciderFor(std::move(rules));
    for (const auto &[id, deadline] : deadlines) {
        TW_ASSIGN(const Entry entry, loadCall(store, id));
        TW_ASSIGN(const OptionalText prompt, promptBefore(store, entry));
        calls.push_back({entry, deadline, prompt, Grant::placeOf(entry, GrantScope::Project),
                         draftAllowing(decider, entry)});
    }
    return calls;
}

Result<std::vector<Grant>> answerCalls(Store &store, const Actor &actor, std::span<const EntryId> ids,
                                       const Answer &answer)
{
    TW_ASSIGN(const std::vector<WaitingCall> waiting, waitingCalls(store));
    const Approval approval{answer.allows, actor.name, answer.note};
    ApprovalStore approvals(store);
    std::vector<Grant> grants;
    TW_TRY(store.transaction([&]() -> Result<> {
        for (const EntryId id : ids)
            TW_TRY(approvals.answer(id, approval));
        if (!answer.allows)
            return {};
        std::vector<const Entry *> allowed;
        for (const WaitingCall &call : waiting) {
            if (std::ranges::count(ids, call.entry.id) == 0)
                continue;
            allowed.push_back(&call.entry);
            if (!answer.scope || isGranted(call, grants))
                continue;
            TW_ASSIGN(Grant grant, grantFor(call.entry, *answer.scope, answer.until));
            grant.likeCalls = call.likeCalls.policy;
            TW_ASSIGN(grants.emplace_back(), GrantStore(store).add(std::move(grant), actor));
        }
        TW_ASSIGN(const auto stillOpen, approvals.deadlines());
        for (const WaitingCall &call : waiting) {
            const auto isSame = [&](const Entry *each) { return isSameQuestion(*each, call.entry); };
            if (stillOpen.contains(call.entry.id)
                && (std::ranges::any_of(allowed, isSame) || isGranted(call, grants)))
                TW_TRY(approvals.answer(call.entry.id, approval));
        }
        return {};
    }));
    return grants;
}

Result<Grant> allowRetry(Store &store, const Actor &actor, EntryId missed)
{
    TW_ASSIGN(const Entry call, loadCall(store, missed));
    const std::string name = "call " + std::to_string(number(missed));
    if (!wasMissed(call))
        return invalid(name + " is not an ask that went unanswered");
    if (call.input && contains(call.input->text, cutMark))
        return invalid(name + " is too long for the trail to keep whole, so its retry cannot be recognised");
    TW_ASSIGN(Grant grant, grantFor(call, GrantScope::Retry, now() + retryLifetime));
    TW_TRY(store.transaction([&]() -> Result<> {
        TW_ASSIGN(grant, GrantStore(store).add(grant, actor));
        return ApprovalStore(store).close(missed);
    }));
    return grant;
}

} // namespace tw
