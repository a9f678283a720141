#include "app/cli/commands.h"
#include "app/cli/terminal.h"
#include "core/audit/entryformat.h"
#include "core/json/write.h"
#include "core/rules/wording.h"

#include "core/audit/entryeffects.h"
#include "core/base/unicode.h"
#include "core/platform/clock.h"
#include "core/platform/streams.h"

#include <thread>

using namespace std::chrono_literals;

namespace tw::cli {
namespace {

void printQuestion(const WaitingCall &call)
{
    const Entry &entry = call.entry;
    printLine("");
    printLine("Call " + std::to_string(number(entry.id)) + ": " + entry.caller.value_or("somebody")
              + " asks for " + (entry.target ? *entry.target + '/' : "") + entry.function
              + (entry.cwd ? " in " + *entry.cwd : ""));
    if (call.prompt)
        printLine("Prompt: " + shortened(*call.prompt, 300));
    printLines(visibleCommand(json::writeIndented(valueOf(entry.input))));
    Strings effects;
    for (const Effect &effect : effectsOf(entry))
        effects.push_back(effect.describe());
    if (!effects.empty())
        printLine("Effects: " + shortened(joined(effects, "; "), 600));
    printLine((entry.policy ? "Policy " + quote(*entry.policy) + ": " : "") + entry.reason.value_or(""));
    printLine("Like calls: " + describeLikeCalls(call.likeCalls));
    printStreamed(std::to_string(call.secondsLeft())
                  + " s left. y allows once, s for the session, p for the project, t AGE for a time, a "
                    "always; n [NOTE] denies: ");
}

Result<> giveAnswer(Backend &backend, std::span<const EntryId> ids, const Answer &answer)
{
    TW_ASSIGN(const std::vector<Grant> grants, backend.approvals().answer(ids, answer));
    for (const Grant &grant : grants)
        printLine("Grant " + std::to_string(number(grant.id)) + ", " + grant.describeScope() + ": "
                  + describeEffect(*grant.likeCalls));
    return {};
}

/// Shows the draft, and saves it if the person agrees.
Result<bool> offerDraft(Backend &backend, const WaitingCall &call, const std::optional<std::string> &lifetime)
{
    Draft draft = call.rule;
    if (lifetime) {
        TW_ASSIGN(draft.policy.expiresAt, parseExpiry(*lifetime, now()));
    }
    TW_ASSIGN(const Rules rules, backend.rules().load());
    draft.policy.name = unusedName(rules.policies, draft.policy.name);
    printLines(json::writeIndented(toJson(draft.policy)) + '\n' + describeEffect(draft.policy));
    if (!draft.caveats.empty())
        printWarning(draft.warning());
    if (!confirm("Add this policy?"))
        return false;
    TW_TRY(backend.rules().apply({.policies = {PolicyChange::adding(draft.policy)}}));
    return true;
}

Result<> actOn(Backend &backend, const WaitingCall &call, std::string_view typed)
{
    const std::string word = lowered(typed.substr(0, typed.find(' ')));
    const std::string rest(trimmed(typed.substr(word.size())));
    Answer answer{.allows = isOneOf(word, {"y", "yes", "s", "p", "t"})};
    if (word == "a" || word == "always") {
        TW_ASSIGN(answer.allows, offerDraft(backend, call, known(rest)));
    } else if (word == "t") {
        answer.scope = GrantScope::Agent;
        TW_ASSIGN(answer.until, parseExpiry(rest, now()));
    } else if (word == "s" || word == "p") {
        answer.scope = word == "s" ? GrantScope::Session : GrantScope::Project;
    }
    if (!answer.allows && word != "n" && word != "no")
        return {};
    answer.note = answer.allows ? "" : rest;
    TW_TRY(giveAnswer(backend, {&call.entry.id, 1}, answer));
    printLine(answer.allows ? "Allowed." : "Denied.");
    return {};
}

Result<int> watchApprovals(const Invocation &invocation)
{
    TW_ASSIGN(const auto backend, invocation.openBackend());
    TW_TRY(backend->approvals().attend());
    printStreamed("Watching for calls that need an answer. Ctrl-C stops.\n");

    EntryId shown{};
    for (Readiness input{standardInput};;) {
        TW_ASSIGN(const std::vector<WaitingCall> waiting, backend->approvals().waiting());
        const auto current =
            std::ranges::find_if(waiting, [&](const WaitingCall &call) { return call.entry.id == shown; });
        if (current == waiting.end()) {
            if (std::exchange(shown, {}) != EntryId())
                printStreamed("\nThat call is no longer waiting.\n");
            // What was typed for an earlier call must not answer this one.
            discardTypedInput();
            if (!waiting.empty()) {
                shown = waiting.front().entry.id;
                printQuestion(waiting.front());
            }
            std::this_thread::sleep_for(100ms);
        } else if (waitForAny({&input, 1}, 100ms)) {
            // Without input it still watches, and `approvals allow` can answer.
            const std::optional<std::string> typed = readAnswer();
            input.descriptor = typed ? input.descriptor : -1;
            shown = typed ? EntryId() : shown;
            if (const Result<> acted = typed ? actOn(*backend, *current, trimmed(*typed)) : Result<>();
                !acted)
                printError(acted.error().message);
        }
    }
}

void addAllowAnswer(Command approvals)
{
    Command allow =
        approvals.add("allow", "Let waiting calls run", "toolwarden approvals allow 412 --session");
    const bool &session = allow.flag("--session", "Also like calls in its session");
    const bool &project = allow.flag("--project", "Also the agent's like calls in its project");
    const bool &agent =
        allow.flag("--agent", "Also the agent's like calls anywhere, for the time that --for gives");
    const bool &always =
        allow.flag("--always", "Also draft a narrow policy for it, and ask whether to add that");
    const auto &lifetime =
        allow.option("--for", "AGE", "End any of those after a time, such as 8h; alone, it implies --always");
    allow.handle({"ID...", 1, Arguments::any}, [&](const Invocation &invocation) -> Result<int> {
        if (std::ranges::count(std::array{session, project, agent, always}, true) > 1)
            return invalid("give only one of --session, --project, --agent and --always");
        Answer answer{.allows = true};
        if (session || project || agent)
            answer.scope = session ? GrantScope::Session : project ? GrantScope::Project : GrantScope::Agent;
        if (lifetime) {
            TW_ASSIGN(answer.until, parseExpiry(*lifetime, now()).within("--for"));
        }
        TW_ASSIGN(const std::vector<EntryId> ids, invocation.ids("call"));
        TW_ASSIGN(const auto backend, invocation.openBackend());
        TW_ASSIGN(const std::vector<WaitingCall> waiting, backend->approvals().waiting());
        TW_TRY(giveAnswer(*backend, ids, answer));
        for (const WaitingCall &call : waiting) {
            if ((always || lifetime) && !answer.scope && std::ranges::count(ids, call.entry.id) > 0)
                TW_TRY(offerDraft(*backend, call, lifetime));
        }
        return exitDone;
    });
}

void addDenyAnswer(Command approvals)
{
    Command deny = approvals.add("deny", "Refuse waiting calls",
                                 "toolwarden approvals deny 412 --note 'open a pull request'");
    const auto &note = deny.option("--note", "TEXT", "What to tell the agent");
    deny.handle({"ID...", 1, Arguments::any}, [&](const Invocation &invocation) -> Result<int> {
        TW_ASSIGN(const std::vector<EntryId> ids, invocation.ids("call"));
        TW_ASSIGN(const auto backend, invocation.openBackend());
        TW_TRY(giveAnswer(*backend, ids, {.note = note.value_or("")}));
        return exitDone;
    });
}

} // namespace

void addApprovalCommands(Command root)
{
    Command approvals = root.add("approvals", "Watch for calls that wait for a person, and answer them",
                                 "toolwarden approvals");
    approvals.handle(watchApprovals);
    addAllowAnswer(approvals);
    addDenyAnswer(approvals);
    Command list =
        approvals.add("list", "List the calls that are waiting", "toolwarden approvals list --json");
    const bool &asJson = list.flag("--json", "Print JSON Lines");
    list.handle([&](const Invocation &invocation) -> Result<int> {
        TW_ASSIGN(const auto backend, invocation.openBackend());
        TW_ASSIGN(const std::vector<WaitingCall> waiting, backend->approvals().waiting());
        Listing listing(asJson, {"ID", "LEFT", "AGENT", "TOOL", "POLICY", "ARGUMENTS"},
                        "No call is waiting.");
        for (const WaitingCall &call : waiting) {
            const Entry &entry = call.entry;
            const json::Value object = valueOf(JsonText{toJsonLine(entry)})
                                           .with("deadline", formatTimestamp(call.deadline))
                                           .with("prompt", call.prompt);
            listing.add(object, {std::to_string(number(entry.id)), std::to_string(call.secondsLeft()) + " s",
                                 entry.caller.value_or("-"), entry.function, entry.policy.value_or("-"),
                                 summarize(entry)});
        }
        listing.print();
        return exitDone;
    });
    addPastAskCommands(approvals);
}

} // namespace tw::cli
