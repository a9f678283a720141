#include "core/gate/gate.h"

#include "core/audit/entryeffects.h"
#include "core/rules/localfacts.h"
#include "core/store/rules/programfiles.h"
#include "core/store/rules/refusallog.h"
#include "core/store/rules/rulestore.h"
#include "core/store/state/approvalstore.h"
#include "core/store/state/lastseen.h"
#include "core/store/team/membership.h"
#include "core/store/trail/calllog.h"
#include "core/store/trail/fallbacklog.h"

#include <QScopedValueRollback>

namespace tw {
namespace {

std::optional<std::string> allowlistOf(const CallSource &source)
{
    const auto *filter = std::get_if<FilterSource>(&source);
    return filter ? filter->allowlist : std::nullopt;
}

Decision askingAboutChange(Decision decision, const Call &call, const Decider &decider)
{
    const std::string cause = "the definition of " + quote(call.function)
                              + " has changed since it was pinned; `toolwarden mcp pins` shows how";
    if (decision.action == Action::Allow || !decider.enforces(decision))
        return {.action = Action::Ask, .reason = cause};
    if (decision.action == Action::Ask)
        decision.reason += ", and " + cause;
    return decision;
}

} // namespace

std::string fallbackLineOf(Call call, const CallSource &source, const Admission &admission,
                           const Scrubber *scrubber)
{
    call.input = scrubber ? call.input : json::Value();
    Entry entry = (scrubber ? *scrubber : Scrubber({})).entryOf(std::move(call));
    Gate::stamp(entry, source);
    entry.status = admission.proceed ? Status::NoResult : Status::Denied;
    entry.decision = admission.decision.action;
    entry.reason = admission.decision.reason;
    return FallbackLog::lineOf(std::move(entry));
}

void Gate::stamp(Entry &entry, const CallSource &source)
{
    const auto *hook = std::get_if<HookSource>(&source);
    entry.time = hook && hook->time ? *hook->time : now();
    entry.source = nameOfSource(source);
}

Result<> Gate::refresh()
{
    if (m_holdsLock)
        return {};
    if (!m_store || m_store->isReadOnly()) {
        TW_ASSIGN(m_store, Store::open(m_folder, m_lockTimeout));
    }
    RuleStore ruleStore(*m_store);
    TW_ASSIGN(const std::int64_t revision, ruleStore.revision());
    std::string filesStamp = stampOfProgramFiles(m_folder) + SystemMembership::stamp();
    if (m_current && m_current->decider.rules().revision == revision && m_current->filesStamp == filesStamp)
        return {};
    TW_ASSIGN(Rules rules, ruleStore.load());
    // The database may have been restored from a backup. If this fails, the next load tries again.
    if (m_folder.readEnforcement() != rules.enforcesAnything())
        std::ignore = ruleStore.mirrorEnforcement();
    const Settings settings = rules.settingsInForce();
    const bool skipsPrompts = settings.skipPrompts;
    Scrubber scrubber(settings);
    m_current = std::make_unique<const Current>(
        Current{deciderFor(std::move(rules)), std::move(scrubber), std::move(filesStamp), skipsPrompts});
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
        m_store->setLockTimeout(timeout);
}

Result<> Gate::together(const std::function<void()> &work)
{
    if (m_holdsLock) {
        work();
        return {};
    }
    // This opens the store. Changed rules are compiled under the lock, which spares each commit a second
    // look.
    if (!m_store || m_store->isReadOnly())
        TW_TRY(refresh());
    m_uncommittedFallbacks.clear();
    TW_TRY(m_store->transaction([&]() -> Result<> {
        TW_TRY(refresh());
        const QScopedValueRollback holding(m_holdsLock, true);
        if (!m_current->decider.counters().empty())
            m_counts = std::make_unique<CountStore>(*m_store, m_current->decider);
        work();
        return m_counts ? std::exchange(m_counts, {})->save() : Result<>();
    }));
    for (const std::string &line : m_uncommittedFallbacks)
        FallbackLog(m_folder).append(line);
    return {};
}

Result<> Gate::noteSeen(const std::string &agent)
{
    if (!m_current || !m_current->decider.rules().findAgent(agent))
        return {};
    const Timestamp time = now();
    Timestamp &last = m_lastSeen[agent];
    if (std::chrono::abs(time - last) < std::chrono::seconds(1))
        return {};
    last = time;
    return LastSeen(*m_store).note(agent, time);
}

Result<> Gate::introduce(const Call &call, const CallSource &source)
{
    TW_TRY(refresh());
    const auto *hook = std::get_if<HookSource>(&source);
    const auto *proxy = std::get_if<McpSource>(&source);
    const std::optional<Strings> tags = hook ? hook->firstTags : proxy ? proxy->firstTags : std::nullopt;
    if (!tags || m_current->decider.rules().findAgent(call.caller))
        return {};
    const auto added = RuleStore(*m_store).apply(AgentEdit::adding(call.caller, *tags, ""),
                                                 Actor::currentUser(nameOfSource(source)));
    // Another process may have been quicker.
    return added || added.error().code == ErrorCode::Conflict ? refresh() : fail(added.error());
}

Entry Gate::entryOf(const Call &call, const CallSource &source) const
{
    Entry entry = m_current->scrubber.entryOf(m_current->decider.withResolvedTags(call));
    stamp(entry, source);
    return entry;
}

Result<> Gate::complete(const Call &call, const CallSource &source, ToolReport report)
{
    constexpr std::string_view place = "the outcome cannot be recorded";
    TW_TRY(introduce(call, source).within(place));
    Entry entry = entryOf(call, source);
    scrubber().outcomeOf(std::move(report)).applyTo(entry);
    return CallLog(*m_store).recordEnded(std::move(entry)).within(place);
}

Result<> Gate::note(SessionEvent event, const Call &origin, std::string_view text, const CallSource &source)
{
    TW_TRY(refresh());
    std::optional<Entry> entry = scrubber().entryOf(event, origin, text);
    if (!entry)
        return {};
    stamp(*entry, source);
    return CallLog(*m_store).recordEvent(std::move(*entry));
}

Result<Admission> Gate::decide(const Call &call, const CallSource &source, const std::optional<Error> &flaw,
                               CallMemory *memory)
{
    const std::optional<std::string> allowlist = allowlistOf(source);
    const Rules &rules = m_current->decider.rules();
    const StoredAllowlist *named = allowlist ? findByName(rules.allowlists, *allowlist) : nullptr;
    if (allowlist && !named)
        return fail(ErrorCode::NotFound, "there is no allowlist " + quote(*allowlist));

    Admission admission;
    PreparedCall prepared = m_current->decider.prepare(call, currentFacts(), &admission.effects);
    admission.decision =
        m_current->decider.decide(prepared, memory, named ? std::optional(named->id) : std::nullopt);
    admission.marks = std::move(prepared.marks);
    if (m_counts && m_counts->failure())
        return fail(m_counts->failure()->within("the counts of earlier calls cannot be read"));
    if (const std::optional<Error> &cause = flaw ? flaw : rules.knowledgeProblem)
        admission.decision = {.action = named || rules.enforcesAnything() ? Action::Deny : Action::Allow,
                              .allowlist = allowlist,
                              .reason = cause->message,
                              .ruleVersion = named ? named->version : EntryId()};
    m_current->scrubber.scrubReason(admission.decision, call.input);
    const bool isInDoubt = flaw || rules.knowledgeProblem || callsChangedTool(source);
    if (callsChangedTool(source) && rules.enforcesAnything() && !flaw && !rules.knowledgeProblem)
        admission.decision = askingAboutChange(std::move(admission.decision), call, m_current->decider);
    if (admission.decision.baseline > 0 && admission.decision.action != Action::Allow
        && !admission.decision.allowlist)
        admission.decision.reason += " (team baseline " + std::to_string(admission.decision.baseline) + ')';
    // What is refused for a flaw or a changed tool is refused by whichever rules enforce anything.
    admission.proceed =
        admission.decision.action == Action::Allow
        || !(m_current->decider.enforces(admission.decision) || (isInDoubt && rules.enforcesAnything()));
    if (const auto *skill = std::get_if<SkillSource>(&source); skill && !skill->isApproved)
        admission = {.decision = {.action = Action::Deny, .reason = "declined by " + skill->answeredBy},
                     .effects = admission.effects};
    admission.skipsPrompt = m_current->skipsPrompts && rules.settings.mode == Mode::Enforce
                            && admission.decision.action == Action::Allow
                            && m_current->decider.enforces(admission.decision) && admission.decision.policy;
    return admission;
}

Status Gate::statusOf(const Admission &admission, const CallSource &source)
{
    if (!admission.proceed)
        return admission.deadline || admission.isLeftToAgent ? Status::Waiting : Status::Denied;
    return std::holds_alternative<FilterSource>(source) ? Status::NoResult : Status::Running;
}

Result<EntryId> Gate::record(const Call &call, const Admission &admission, const CallSource &source,
                             Counting *counting)
{
    const bool isOwned = admission.deadline || (admission.proceed && !reportsOutcomeSeparately(source));
    if (isOwned && !m_owner) {
        TW_ASSIGN(m_presence, Presence::open(m_folder.presenceFile()));
        TW_ASSIGN(m_owner, m_presence->claim());
    }

    const Decider &decider = m_current->decider;
    const Decision &decision = admission.decision;
    Entry entry = counting ? std::move(counting->entry) : entryOf(call, source);
    entry.effects = scrubber().json(effectsForRow(admission.effects, call.input, entry.input));
    entry.status = statusOf(admission, source);
    entry.decision = decision.action;
    entry.enforced = decider.enforces(decision) || !admission.proceed;
    const auto *skill = std::get_if<SkillSource>(&source);
    entry.answeredBy = skill ? known(skill->answeredBy) : admission.grantedBy;
    entry.ruleVersion = decision.matched() ? std::optional(decision.ruleVersion) : std::nullopt;
    entry.policy = decision.policy;
    entry.allowlist = decision.allowlist;
    entry.reason = decision.reason;

    const StoredAllowlist *refusedBy = decision.allowlist && decision.baseline == 0
                                           ? findByName(decider.rules().allowlists, *decision.allowlist)
                                           : nullptr;
    EntryId id{};
    TW_TRY(m_store->transaction([&]() -> Result<> {
        if (refusedBy)
            TW_TRY(RefusalLog(*m_store).add(refusedBy->id, entry));
        const std::optional<Presence::Owner> owner = isOwned ? m_owner : std::nullopt;
        TW_ASSIGN(id, counting ? recordCounted(std::move(entry), owner, admission, *counting)
                               : CallLog(*m_store).recordDecision(std::move(entry), owner));
        if (admission.deadline)
            TW_TRY(ApprovalStore(*m_store).ask(id, *m_owner, *admission.deadline));
        return noteSeen(call.caller);
    }));
    return id;
}

bool Gate::followsHook(const Call &call, Admission &admission, const CallSource &source)
{
    const std::optional<Entry> hooked =
        CallLog(*m_store).findHookRowOf(entryOf(call, source)).value_or(std::nullopt);
    if (!hooked)
        return false;
    // A call that a hook has asked about gets this far only once a person has said yes, here or at the
    // agent's prompt. They were not told of a changed definition, though.
    const bool isAnswered =
        hooked->status == Status::Running || !ApprovalStore(*m_store).isWaiting(hooked->id).value_or(true);
    const bool isApproved = admission.decision.action == Action::Ask && hooked->decision == Action::Ask
                            && isAnswered && !callsChangedTool(source);
    if (!isApproved && (!admission.proceed || hooked->decision != admission.decision.action))
        return false;
    admission.proceed = true;
    // Without an id, the hook's event after the call finds its row only while that is open.
    admission.entry = hooked->callId ? std::optional(hooked->id) : std::nullopt;
    return true;
}

Admission Gate::admit(const Call &call, const CallSource &source, const std::optional<Error> &flaw)
{
    if (const Result<> ready = introduce(call, source); !ready)
        return cannotDecide(call, source, ready.error());
    return m_current->decider.counters().empty() ? admitNow(call, source, flaw)
                                                 : admitCounting(call, source, flaw);
}

Admission Gate::cannotDecide(const Call &call, const CallSource &source, const Error &cause)
{
    // Naming an allowlist is asking for a restriction, whatever else the store holds.
    return logFallback(
        call, source,
        fallBack(cause.within("the call cannot be decided"), allowlistOf(source) || m_folder.mayEnforce()));
}

Admission Gate::admitNow(const Call &call, const CallSource &source, const std::optional<Error> &flaw,
                         Counting *counting)
{
    Result<Admission> admission = decide(call, source, flaw, m_counts.get());
    if (!admission)
        return cannotDecide(call, source, admission.error());
    const bool counts =
        std::ranges::count(admission->marks, Truth::No, &CountMark::counts) < std::ssize(admission->marks);
    if (std::holds_alternative<FilterSource>(source) && admission->decision.action == Action::Allow
        && !counts)
        return std::move(*admission);

    if (std::holds_alternative<McpSource>(source) && !flaw && followsHook(call, *admission, source))
        return std::move(*admission);

    chooseWhoAnswers(call, *admission, source);
    if (admission->deadline)
        admission->waitingCall = std::make_shared<const Call>(call);
    const Result<EntryId> entry = record(call, *admission, source, counting);
    if (!entry) {
        const Rules &rules = m_current->decider.rules();
        return logFallback(call, source,
                           fallBack(entry.error().within("the call cannot be recorded"),
                                    rules.enforcesAnything() || !admission->proceed));
    }
    admission->entry = *entry;
    return std::move(*admission);
}

Admission Gate::check(const Call &call)
{
    const Result<> ready = refresh();
    Result<Admission> admission = !ready ? fail(ready.error())
                                  : m_current->decider.counters().empty()
                                      ? decide(call, ExecSource(), std::nullopt)
                                      : checkCounting(call);
    if (admission)
        admission->problem = m_current->decider.rules().knowledgeProblem;
    return admission
               ? std::move(*admission)
               : fallBack(admission.error().within("the call cannot be decided"), m_folder.mayEnforce());
}

Admission Gate::undecidable(Error cause, const std::optional<CallSource> &source)
{
    Admission admission = fallBack(std::move(cause), refresh() ? m_current->decider.rules().enforcesAnything()
                                                               : m_folder.mayEnforce());
    return source ? logFallback({.function = unnamedFunction}, *source, std::move(admission)) : admission;
}

Admission Gate::logFallback(const Call &call, const CallSource &source, Admission admission)
{
    std::string line = fallbackLineOf(call, source, admission, m_current ? &m_current->scrubber : nullptr);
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
    scrubber().scrubError(outcome);
    return CallLog(*m_store)
        .recordOutcome(entry, std::move(outcome))
        .within("the outcome cannot be recorded");
}

} // namespace tw
