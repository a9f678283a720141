#include "core/gate/gate.h"

#include "core/agents/codingagent.h"
#include "core/store/approvalstore.h"
#include "core/store/calllog.h"
#include "core/store/fallbacklog.h"
#include "core/store/refusallog.h"
#include "core/store/rulestore.h"
#include "core/store/sightings.h"

#include <QScopedValueRollback>

namespace tw {

std::string fallbackLineOf(Call call, const Passage &passage, const Admission &admission,
                           const Scrubber *scrubber)
{
    call.input = scrubber ? call.input : json::Value();
    Entry entry = (scrubber ? *scrubber : Scrubber({})).entryOf(std::move(call));
    entry.time = passage.time.value_or(now());
    entry.source = passage.source;
    entry.status = admission.proceed ? Status::NoResult : Status::Denied;
    entry.decision = admission.decision.action;
    entry.reason = admission.decision.reason;
    return FallbackLog::lineOf(std::move(entry));
}

Result<> Gate::refresh()
{
    if (m_holdsLock)
        return {};
    if (!m_store || m_store->database().isReadOnly()) {
        TW_ASSIGN(m_store, Store::open(m_folder, m_lockTimeout));
    }
    RuleStore ruleStore(*m_store);
    TW_ASSIGN(const std::int64_t revision, ruleStore.revision());
    if (m_current && m_current->decider.rules().revision == revision)
        return {};
    TW_ASSIGN(Rules rules, ruleStore.load());
    // The database may have been restored from a backup. If this fails, the next load tries again.
    if (m_folder.readEnforcement() != rules.enforcesAnything())
        std::ignore = ruleStore.mirrorEnforcement();
    Scrubber scrubber(rules.settings);
    m_current = std::make_unique<const Current>(Current{Decider(std::move(rules)), std::move(scrubber)});
    return {};
}

Result<const Decider *> Gate::decider()
{
    TW_TRY(refresh());
    return &m_current->decider;
}

void Gate::setLockTimeout(Milliseconds timeout)
{
    m_lockTimeout = timeout;
    if (m_store)
        m_store->database().setLockTimeout(timeout);
}

Result<> Gate::together(const std::function<void()> &work)
{
    // This opens the store. Changed rules are compiled under the lock, which spares each commit a second
    // look.
    if (!m_store || m_store->database().isReadOnly())
        TW_TRY(refresh());
    m_uncommittedFallbacks.clear();
    TW_TRY(m_store->database().write([&]() -> Result<> {
        TW_TRY(refresh());
        const QScopedValueRollback holding(m_holdsLock, true);
        work();
        return {};
    }));
    for (const std::string &line : m_uncommittedFallbacks)
        FallbackLog(m_folder).append(line);
    return {};
}

Result<> Gate::noteSighting(const std::string &agent)
{
    if (!m_current || !m_current->decider.rules().findAgent(agent))
        return {};
    const Timestamp time = now();
    Timestamp &last = m_sightings[agent];
    if (std::chrono::abs(time - last) < std::chrono::seconds(1))
        return {};
    last = time;
    return Sightings(*m_store).note(agent, time);
}

Result<> Gate::introduce(const Call &call, const Passage &passage)
{
    TW_TRY(refresh());
    if (!passage.introducesCaller || m_current->decider.rules().findAgent(call.caller))
        return {};
    const auto added =
        RuleStore(*m_store).apply(AgentEdit::adding(call.caller, tagsOfCodingAgent(call.caller), ""),
                                  Actor::currentUser(passage.source));
    // Another process may have been quicker.
    return added || added.error().code == ErrorCode::Conflict ? refresh() : fail(added.error());
}

Entry Gate::entryOf(const Call &call, const Passage &passage) const
{
    Entry entry = m_current->scrubber.entryOf(m_current->decider.withResolvedTags(call));
    entry.time = passage.time.value_or(now());
    entry.source = passage.source;
    return entry;
}

Result<> Gate::complete(const Call &call, const Passage &passage, ToolReport report)
{
    constexpr std::string_view place = "the outcome cannot be recorded";
    TW_TRY(introduce(call, passage).within(place));
    Entry entry = entryOf(call, passage);
    scrubber().outcomeOf(std::move(report)).applyTo(entry);
    return CallLog(*m_store).recordEnded(std::move(entry)).within(place);
}

Result<Admission> Gate::decide(const Call &call, const Passage &passage, const std::optional<Error> &flaw)
{
    TW_TRY(introduce(call, passage));
    const std::optional<std::string> &allowlist = passage.allowlist;
    const Rules &rules = m_current->decider.rules();
    const StoredAllowlist *named = allowlist ? findByName(rules.allowlists, *allowlist) : nullptr;
    if (allowlist && !named)
        return fail(ErrorCode::NotFound, "there is no allowlist " + quote(*allowlist));

    Admission admission{m_current->decider.decide(call, named ? std::optional(named->id) : std::nullopt)};
    if (flaw)
        admission.decision = {.action = named || rules.enforcesAnything() ? Action::Deny : Action::Allow,
                              .allowlist = allowlist,
                              .reason = flaw->message,
                              .ruleVersion = named ? named->version : EntryId()};
    m_current->scrubber.scrubReason(admission.decision, call.input);
    admission.proceed = admission.decision.action == Action::Allow || rules.settings.mode == Mode::Observe;
    if (passage.consent && !passage.consent->given)
        admission = {{.action = Action::Deny, .reason = "declined by " + passage.consent->by}};
    admission.skipsPrompt = rules.settings.skipPrompts && rules.settings.mode == Mode::Enforce
                            && admission.proceed && admission.decision.policy;
    return admission;
}

Status Gate::statusOf(const Admission &admission, const Passage &passage)
{
    if (!admission.proceed)
        return admission.deadline || admission.isLeftToAgent ? Status::Waiting : Status::Denied;
    return passage.recordOnlyRefusals ? Status::NoResult : Status::Running;
}

Result<EntryId> Gate::record(const Call &call, const Admission &admission, const Passage &passage)
{
    const bool isOwned = admission.deadline || (admission.proceed && !passage.outcomeArrivesApart);
    if (isOwned && !m_owner) {
        TW_ASSIGN(m_presence, Presence::open(m_folder));
        TW_ASSIGN(m_owner, m_presence->claim());
    }

    const Decider &decider = m_current->decider;
    const Decision &decision = admission.decision;
    Entry entry = entryOf(call, passage);
    entry.status = statusOf(admission, passage);
    entry.decision = decision.action;
    entry.enforced = decider.rules().settings.mode == Mode::Enforce || !admission.proceed;
    entry.answeredBy = known(passage.consent ? passage.consent->by : "");
    entry.ruleVersion = decision.matched() ? std::optional(decision.ruleVersion) : std::nullopt;
    entry.policy = decision.policy;
    entry.allowlist = decision.allowlist;
    entry.reason = decision.reason;

    const StoredAllowlist *refusedBy =
        decision.allowlist ? findByName(decider.rules().allowlists, *decision.allowlist) : nullptr;
    EntryId id{};
    TW_TRY(m_store->database().write([&]() -> Result<> {
        if (refusedBy)
            TW_TRY(RefusalLog(*m_store).add(refusedBy->id, entry));
        TW_ASSIGN(id, CallLog(*m_store).recordDecision(std::move(entry), isOwned ? m_owner : std::nullopt));
        if (admission.deadline)
            TW_TRY(ApprovalStore(*m_store).ask(id, *m_owner, *admission.deadline));
        return noteSighting(call.caller);
    }));
    return id;
}

Admission Gate::admit(const Call &call, const Passage &passage, const std::optional<Error> &flaw)
{
    // Naming an allowlist is asking for a restriction, whatever else the store holds.
    const bool restricted = passage.allowlist.has_value();
    Result<Admission> admission = decide(call, passage, flaw);
    if (!admission)
        return logFallback(call, passage,
                           fallBack(admission.error().within("the call cannot be decided"),
                                    restricted || m_folder.mayEnforce()));
    if (passage.recordOnlyRefusals && admission->decision.action == Action::Allow)
        return std::move(*admission);

    chooseWhoAnswers(*admission, passage);
    const Result<EntryId> entry = record(call, *admission, passage);
    if (!entry) {
        const Rules &rules = m_current->decider.rules();
        return logFallback(call, passage,
                           fallBack(entry.error().within("the call cannot be recorded"),
                                    rules.enforcesAnything() || !admission->proceed));
    }
    admission->entry = *entry;
    return std::move(*admission);
}

Admission Gate::check(const Call &call)
{
    Result<Admission> admission = decide(call, {}, std::nullopt);
    return admission
               ? std::move(*admission)
               : fallBack(admission.error().within("the call cannot be decided"), m_folder.mayEnforce());
}

Admission Gate::undecidable(Error cause, const std::optional<Passage> &passage)
{
    Admission admission = fallBack(std::move(cause), refresh() ? m_current->decider.rules().enforcesAnything()
                                                               : m_folder.mayEnforce());
    return passage ? logFallback({.function = unnamedFunction}, *passage, std::move(admission)) : admission;
}

Admission Gate::logFallback(const Call &call, const Passage &passage, Admission admission)
{
    std::string line = fallbackLineOf(call, passage, admission, m_current ? &m_current->scrubber : nullptr);
    if (m_holdsLock)
        m_uncommittedFallbacks.push_back(std::move(line));
    else
        FallbackLog(m_folder).append(line);
    return admission;
}

Admission Gate::fallBack(Error cause, bool enforcing) const
{
    // The cause may quote the input.
    (m_current ? m_current->scrubber : Scrubber({})).scrub(cause.message);
    return {.decision = {.action = enforcing ? Action::Deny : Action::Allow, .reason = cause.message},
            .proceed = !enforcing,
            .problem = cause};
}

Result<> Gate::finish(EntryId entry, Outcome outcome)
{
    if (outcome.error)
        scrubber().scrub(*outcome.error);
    return CallLog(*m_store)
        .recordOutcome(entry, std::move(outcome))
        .within("the outcome cannot be recorded");
}

} // namespace tw
