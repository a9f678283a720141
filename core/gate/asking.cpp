#include "core/gate/gate.h"
#include "core/gate/grantmatch.h"
#include "core/rules/localfacts.h"
#include "core/store/state/approvalstore.h"
#include "core/store/trail/calllog.h"

#include <thread>

// The part of the Gate that holds a call for a person.

namespace tw {

Result<std::optional<Grant>> Gate::takeGrant(const Call &call, const CallSource &source,
                                             const Decision &asked)
{
    GrantStore store(*m_store);
    TW_ASSIGN(std::vector<Grant> grants, store.all());
    // A yes for like calls may have been given for the tool as it was.
    if (callsChangedTool(source))
        std::erase_if(grants, [](const Grant &grant) { return grant.likeCalls.has_value(); });
    if (grants.empty())
        return std::nullopt;
    const Entry row = entryOf(call, source);
    const Facts facts{now(), localFileSystem(), m_counts.get()};
    const Strings asking = askingPolicies(m_current->decider, call, facts, asked.policy);
    std::erase_if(grants, [&](const Grant &grant) { return !grant.reaches(row, asking); });
    for (const Grant &grant : grants) {
        if (!grant.likeCalls && store.useUp(grant.id).value_or(false))
            return grant;
    }
    std::erase_if(grants, [](const Grant &grant) { return !grant.likeCalls; });
    return grantAllowing(m_current->decider, call, facts, grants);
}

void Gate::chooseWhoAnswers(const Call &call, Admission &admission, const CallSource &source)
{
    if (admission.proceed || admission.decision.action != Action::Ask)
        return;
    admission.askedReasonSize = admission.decision.reason.size();
    const Result<Presence> presence = Presence::open(m_folder.presenceFile());
    const auto *hook = std::get_if<HookSource>(&source);
    if (const auto *skill = std::get_if<SkillSource>(&source)) {
        admission.proceed = skill->isApproved;
    } else if (const auto grant = takeGrant(call, source, admission.decision).value_or(std::nullopt)) {
        admission.proceed = true;
        admission.grantedBy = grant->by;
        admission.skipsPrompt = m_current->skipsPrompts;
        admission.decision.reason += "; allowed by " + grant->by + ' ' + grant->describeScope();
    } else if (presence && presence->isAttended()) {
        const Milliseconds timeout = m_current->decider.rules().settings.askTimeout;
        admission.deadline = now() + (hook ? std::min(timeout, hook->timeout) : timeout);
    } else if (hook && hook->agentCanAsk) {
        admission.isLeftToAgent = true;
        admission.decision.reason += leftToAgentReason;
    } else {
        admission.decision.reason +=
            "; nobody is watching. Open Toolwarden's window or run `toolwarden approvals`, then try again";
    }
}

Result<> Gate::recordAnswer(Admission &admission, const CallSource &source, bool withdraw)
{
    ApprovalStore approvals(*m_store);
    const EntryId id = *admission.entry;
    // Read again under the lock, so that an answer either counts or was refused as late.
    TW_ASSIGN(const std::optional<Approval> approval, approvals.answerTo(id, *m_owner));
    TW_TRY(approvals.withdraw(id, *m_owner));
    admission.proceed = approval && approval->allows && !withdraw;
    std::string &reason = admission.decision.reason;
    reason += withdraw    ? "; the caller stopped waiting"
              : !approval ? "; nobody answered in time"
                          : (approval->allows ? "; allowed by " : "; denied by ") + approval->by
                                + (approval->note.empty() ? "" : ": " + approval->note);
    TW_ASSIGN(const std::optional<std::string> refusal,
              admission.proceed ? checkAgain(*admission.waitingCall) : std::nullopt);
    if (refusal) {
        admission.proceed = false;
        reason += ", but by then it was " + *refusal;
    }
    admission.skipsPrompt = admission.proceed && m_current->skipsPrompts;
    scrubber().scrub(reason);
    return CallLog(*m_store).recordAnswer(id, statusOf(admission, source),
                                          known(approval ? approval->by : ""), reason,
                                          reportsOutcomeSeparately(source) ? std::nullopt : m_owner);
}

void Gate::settle(Admission &admission, const CallSource &source, bool withdraw)
{
    if (!admission.deadline)
        return;
    const bool isOver = withdraw || now() >= *admission.deadline;
    if (!isOver && !ApprovalStore(*m_store).answerTo(*admission.entry, *m_owner).value_or(std::nullopt))
        return;

    admission.deadline.reset();
    Result<> recorded;
    const Result<> committed = together(
        [&] { recorded = m_store->transaction([&] { return recordAnswer(admission, source, withdraw); }); });
    if (!recorded || !committed)
        admission =
            fallBack((recorded ? committed : recorded).error().within("the answer cannot be recorded"), true);
}

Admission Gate::await(Admission admission, const CallSource &source)
{
    for (settle(admission, source); admission.deadline; settle(admission, source))
        std::this_thread::sleep_for(answerPollInterval);
    return admission;
}

} // namespace tw
