#include "core/insight/draft/draft.h"

#include "core/audit/entryformat.h"
#include "core/audit/scrubber.h"
#include "core/insight/calldisks.h"
#include "core/insight/draft/draftconditions.h"
#include "core/insight/explain/explanation.h"
#include "core/insight/recalledrow.h"
#include "core/insight/recordedcall.h"
#include "core/policy/toolkinds.h"
#include "core/rules/wording.h"
#include "core/store/rules/rulestore.h"

namespace tw {
namespace {

using Parts = std::vector<const Part *>;

bool isOwnWork(const Part &part)
{
    return part.role == Part::Role::Own && part.kind == nullptr;
}

/// Not a command that only serves another, such as a cd before it or a tail after it.
bool isMainWork(const Part &part)
{
    const std::string_view command = part.commands ? std::string_view(part.commands->front()) : "";
    return isOwnWork(part)
           && !isOneOf(command.substr(0, command.find(' ')), {"cat", "cd", "echo", "grep", "head", "ls",
                                                              "printf", "pwd", "sort", "tail", "true", "wc"});
}

bool isWrittenFile(const Part &part)
{
    return part.role == Part::Role::Own && part.kind && std::string_view(part.kind) == kinds::fileWrite;
}

/// An allow is for the parts that stand in the way, and a restriction for what the call is there to do.
Parts partsToSettle(const std::vector<PartDecision> &decided, Action action)
{
    Parts parts;
    for (const auto &[part, decision, effect] : decided) {
        if (action == Action::Allow && decision.action != Action::Allow)
            parts.push_back(part.role == Part::Role::Inner ? &decided.at(part.owner).part : &part);
    }
    for (const auto isWanted : {isMainWork, isWrittenFile, isOwnWork}) {
        if (!parts.empty())
            break;
        for (const PartDecision &each : decided) {
            if (isWanted(each.part))
                parts.push_back(&each.part);
        }
    }
    return parts;
}

/// Denying each command of a line would block the harmless ones everywhere. A line leads up to its last.
void keepLastCommand(Parts &parts, Strings &caveats)
{
    if (!parts.back()->commands || parts.back()->kind)
        return;
    const Part *last = parts.back();
    Strings others;
    for (const Part *part : parts) {
        if (part->commands && part->commands->front() != last->commands->front())
            addOnce(others, quote(shortened(keptOfCommand(part->commands->front()), 60)));
    }
    if (!others.empty())
        caveats.push_back("it is for the call's last command, and not for "
                          + shortened(inWords(others, "or"), 200));
    parts = {last};
}

std::int64_t justAbove(std::int64_t priority)
{
    return std::min(priority, std::numeric_limits<std::int64_t>::max() - 1) + 1;
}

std::int64_t priorityAbove(const std::vector<PartDecision> &decided, const Rules &rules)
{
    std::int64_t highest = -1;
    for (const PartDecision &each : decided) {
        if (each.decision.policy)
            highest = std::max(highest, findByName(rules.policies, *each.decision.policy)->rule.priority);
    }
    return justAbove(highest);
}

std::string nameFor(const Call &call, const Part &part, Action action)
{
    std::string what = part.commands && !part.kind ? std::string(keptOfCommand(part.commands->front())) : "";
    if (what.empty())
        what = part.paths.empty() ? call.function : call.function + ' ' + part.paths.front();
    const std::array<std::string, 3> verbs{"Allow ", "Deny ", "Ask before "};
    return verbs.at(std::size_t(action)) + shortened(what.substr(0, what.find_first_of("\r\n")), 60);
}

/// Tags are alternatives, so one is narrower than all. An agent's own name is the narrowest.
Strings narrowestTag(const std::optional<Strings> &tags, const Strings &preferred)
{
    const Strings held = tags.value_or(Strings());
    const auto found = std::ranges::find_first_of(preferred, held);
    return found != preferred.end() ? Strings{*found} : held.empty() ? Strings() : Strings{held.front()};
}

} // namespace

std::string Draft::warning() const
{
    return caveats.empty() ? "" : "check this draft: " + joined(caveats, "; ");
}

Draft draftPolicy(const Decider &decider, const Call &given, Action action, const Facts &facts)
{
    Call call = decider.withResolvedTags(given);
    // The trail may keep secrets if it is told to. A policy, which is made to be shared, never does.
    Settings redacting = decider.rules().settings;
    redacting.redact = true;
    call.input = valueOf(Scrubber(redacting).json(call.input));
    const std::vector<PartDecision> decided = decider.decideParts(call, facts);

    Strings caveats;
    Parts parts = partsToSettle(decided, action);
    if (action != Action::Allow)
        keepLastCommand(parts, caveats);
    DraftConditions conditions = DraftConditions::of(parts, call.input, action);
    caveats.insert(caveats.end(), conditions.caveats.begin(), conditions.caveats.end());
    if (!call.caller.empty() && call.callerTags.value_or(Strings()).empty())
        caveats.push_back("it is for every caller, since " + quote(call.caller) + " has no tag to name");

    const Part &first = *parts.front();
    const bool isRedirection = first.kind != nullptr && first.role != Part::Role::Operand;
    return {{.name = unusedName(decider.rules().policies, nameFor(call, first, action)),
             .callerTags = narrowestTag(call.callerTags, {call.caller}),
             .targetTags = isRedirection ? Strings{first.kind}
                                         : narrowestTag(call.targetTags, {"mcp:" + call.target, call.target}),
             .allowFunctions = {call.function},
             .action = action,
             .priority = priorityAbove(decided, decider.rules()),
             .when = std::move(conditions.when)},
            std::move(caveats)};
}

Draft draftAllowing(const Decider &decider, const Entry &waiting)
{
    Draft draft = draftPolicy(decider, callOf(waiting), Action::Allow);
    const StoredPolicy *asking = findByName(decider.rules().policies, waiting.policy.value_or(""));
    if (asking && asking->rule.looksBack())
        draft.policy.priority = std::max(draft.policy.priority, justAbove(asking->rule.priority));
    if (draft.caveats.empty() && contains(valueOf(waiting.input)["command"].text(), "<<"))
        draft.caveats.emplace_back("it holds whatever the here-document says");
    return draft;
}

Result<Draft> draftFromTrail(Store &store, EntryId id, std::optional<Action> action)
{
    TW_ASSIGN(const Entry entry, loadCall(*trailOf(store), id));
    TW_ASSIGN(const Rules rules, RuleStore(store).load());
    const Call call = callOf(entry);
    TW_ASSIGN(const CallDisks disks, CallDisks::of(store));
    const std::unique_ptr<const FileSystem> disk = disks.diskOf(entry);
    const Decider today = deciderForHistory(rules, disks.homeOf(entry));
    TW_ASSIGN(RecalledRow recalled, RecalledRow::of(store, today, entry, *disk));
    if (!action)
        action = today.decide(call, recalled.facts()).action == Action::Allow ? Action::Deny : Action::Allow;

    Draft draft = draftPolicy(today, call, *action, recalled.facts());
    const ChangeSet adding{.policies = {PolicyChange::adding(draft.policy)}};
    if (const Decision then = deciderForHistory(adding.appliedTo(rules), disks.homeOf(entry))
                                  .decide(call, {now(), *disk, recalled.facts().memory});
        then.action != action)
        draft.caveats.push_back("it alone will not settle the call. " + describeVerdict(then));
    return draft;
}

} // namespace tw
