#include "core/insight/draft.h"

#include "core/audit/entryformat.h"
#include "core/audit/namedsecrets.h"
#include "core/audit/scrubber.h"
#include "core/insight/explanation.h"
#include "core/insight/recordedcall.h"
#include "core/policy/toolkinds.h"
#include "core/store/rulestore.h"

#include <re2/re2.h>

namespace tw {
namespace {

/// How much of a command is fit to keep: up to the word that holds a long or many-lined text.
std::size_t shortLength(std::string_view command)
{
    const std::size_t unfit = std::min(
        {command.find('\n'), command.find("<<"), command.size() > 300 ? 300 : std::string_view::npos});
    if (unfit == std::string_view::npos)
        return command.size();
    const std::size_t space = command.rfind(' ', std::min(unfit, command.find("$(")));
    return space == std::string_view::npos ? 0 : space;
}

bool isKeptWhole(std::string_view text)
{
    return shortLength(text) == text.size() && text.find(redactedMark) == std::string_view::npos;
}

/// Matches the text as it stands, with any one word's worth in place of each secret.
std::string expressionFor(const std::string &text)
{
    const std::size_t mark = text.find(redactedMark);
    return RE2::QuoteMeta(text.substr(0, mark))
           + (mark == std::string::npos ? ""
                                        : "\\S*" + expressionFor(text.substr(mark + redactedMark.size())));
}

Condition conditionOnCommands(const Strings &commands)
{
    if (std::ranges::all_of(commands, isKeptWhole))
        return {std::string(commandArgument), Operator::In, commands};

    // A glob cannot say that a * is meant as it stands, nor that a secret is one word.
    const bool needsExpression = std::ranges::any_of(commands, [](const std::string &command) {
        return shortLength(command) == 0
               || std::min(command.find('*'), command.find(redactedMark)) < shortLength(command);
    });
    Strings patterns;
    for (const std::string &command : commands) {
        const std::string kept = command.substr(0, shortLength(command));
        const bool isCut = kept.size() < command.size();
        patterns.push_back(needsExpression ? expressionFor(kept) + (isCut ? " .*" : "")
                                           : kept + (isCut ? " *" : ""));
    }
    return {std::string(commandArgument), needsExpression ? Operator::Matches : Operator::Glob, patterns};
}

/// For a call with neither commands nor paths: its short arguments, as they are.
std::vector<Condition> conditionsOnArguments(const json::Value &input)
{
    std::vector<Condition> conditions;
    for (const auto &[key, value] : input.object() ? *input.object() : json::Object()) {
        const bool isShort =
            value.number() || value.boolean() || (value.string() && isKeptWhole(value.text()));
        if (isShort && conditions.size() < 4 && !trimmed(key).empty() && !key.starts_with('@')
            && !isOneOf(key, {"description", "timeout"}))
            conditions.push_back({key, Operator::Equal, value});
    }
    return conditions;
}

std::vector<Condition> conditionsFor(const std::vector<const Part *> &parts, const Call &call)
{
    Strings commands;
    Strings paths;
    const bool isAboutFile = parts.front()->role != Part::Role::Operand && !parts.front()->paths.empty();
    for (const Part *part : parts) {
        // No condition on @command can settle what cannot be judged, but one on the whole line can.
        if (const std::string_view line = call.input["command"].text();
            !part->doubt.empty() && !line.empty() && isKeptWhole(line))
            return {{"command", Operator::Equal, line}};
        if (part->commands)
            addOnce(commands, part->commands->front());
        for (const std::string &path : part->paths)
            addOnce(paths, path.starts_with('/') ? path : "**/" + path);
    }
    if (isAboutFile)
        return {{std::string(pathArgument), Operator::Glob, paths}};
    return commands.empty() ? conditionsOnArguments(call.input) : std::vector{conditionOnCommands(commands)};
}

/// Tags are alternatives, so one is narrower than all. An agent's own name is the narrowest.
Strings narrowestTag(const std::optional<Strings> &tags, const Strings &preferred)
{
    const Strings held = tags.value_or(Strings());
    const auto found = std::ranges::find_first_of(preferred, held);
    return found != preferred.end() ? Strings{*found} : held.empty() ? Strings() : Strings{held.front()};
}

} // namespace

Policy draftPolicy(const Decider &decider, const Call &given, Action action)
{
    Call call = decider.withResolvedTags(given);
    // The trail may keep secrets if it is told to. A policy, which is made to be shared, never does.
    Settings redacting = decider.rules().settings;
    redacting.redact = true;
    call.input = valueOf(Scrubber(redacting).json(call.input));
    const std::vector<PartDecision> decided = decider.decideParts(call);
    // An allow is for the parts that stand in the way. A restriction is for the call's own work, not its cd.
    std::vector<const Part *> parts;
    std::int64_t priority = 0;
    for (const auto &[part, decision] : decided) {
        const bool isIncidental =
            part.role != Part::Role::Own || part.kind != nullptr
            || (part.commands
                && isOneOf(part.commands->front().substr(0, part.commands->front().find(' ')),
                           {"cd", "echo", "head", "tail", "true"}));
        if (action == Action::Allow ? decision.action != Action::Allow : !isIncidental)
            parts.push_back(part.role == Part::Role::Inner ? &decided.at(part.owner).part : &part);
        if (decision.policy)
            priority = std::max(
                priority, std::min(findByName(decider.rules().policies, *decision.policy)->rule.priority,
                                   std::numeric_limits<std::int64_t>::max() - 1)
                              + 1);
    }
    for (const auto &each : parts.empty() ? std::span(decided) : std::span<const PartDecision>()) {
        if (each.part.role == Part::Role::Own && each.part.kind == nullptr)
            parts.push_back(&each.part);
    }

    const Part &first = *parts.front();
    const bool isRedirection = first.kind != nullptr && first.role != Part::Role::Operand;
    const std::string what = first.commands
                                 ? first.commands->front().substr(0, shortLength(first.commands->front()))
                             : first.paths.empty() ? call.function
                                                   : call.function + ' ' + first.paths.front();
    const std::array<std::string, 3> verbs{"Allow ", "Deny ", "Ask before "};
    return {.name = unusedName(decider.rules().policies,
                               verbs.at(std::size_t(action))
                                   + shortened(what.empty() ? call.function : what, 60)),
            .callerTags = narrowestTag(call.callerTags, {call.caller}),
            .targetTags = isRedirection ? Strings{first.kind}
                                        : narrowestTag(call.targetTags, {"mcp:" + call.target, call.target}),
            .allowFunctions = {call.function},
            .action = action,
            .priority = priority,
            .when = conditionsFor(parts, call)};
}

Result<Draft> draftFromTrail(Store &store, EntryId id, std::optional<Action> action)
{
    TW_ASSIGN(const Entry entry, loadCall(store, id));
    TW_ASSIGN(const Rules rules, RuleStore(store).load());
    const Call call = callOf(entry);
    const Decider today = deciderForHistory(rules);
    if (!action)
        action = today.decide(call).action == Action::Allow ? Action::Deny : Action::Allow;

    Draft draft{draftPolicy(today, call, *action)};
    const ChangeSet adding{.policies = {PolicyChange::adding(draft.policy)}};
    if (const Decision then = deciderForHistory(adding.appliedTo(rules)).decide(call); then.action != action)
        draft.caveat = "this policy alone will not settle the call. " + describeVerdict(then);
    return draft;
}

} // namespace tw
