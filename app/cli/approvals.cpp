#include "app/cli/commands.h"
#include "app/cli/terminal.h"
#include "core/audit/entryformat.h"
#include "core/insight/draft/draft.h"
#include "core/json/write.h"
#include "core/rules/wording.h"

#include "core/base/unicode.h"
#include "core/insight/recordedcall.h"
#include "core/platform/clock.h"
#include "core/platform/streams.h"
#include "core/rules/localfacts.h"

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
    printLines(visibleCommand(json::writeIndented(valueOf(entry.input))));
    printLine((entry.policy ? "Policy " + quote(*entry.policy) + ": " : "") + entry.reason.value_or(""));
    printStreamed(std::to_string(call.secondsLeft())
                  + " s left. y allows once, a always, and n [NOTE] denies: ");
}

Result<Draft> draftFor(Backend &backend, const WaitingCall &call, const std::optional<std::string> &lifetime)
{
    TW_ASSIGN(Rules rules, backend.rules().load());
    Draft draft = draftAllowing(deciderFor(std::move(rules)), call.entry);
    if (lifetime) {
        TW_ASSIGN(draft.policy.expiresAt, parseExpiry(*lifetime, now()));
    }
    return draft;
}

/// Shows the draft, and saves it if the person agrees.
Result<bool> offerDraft(Backend &backend, const WaitingCall &call, const std::optional<std::string> &lifetime)
{
    TW_ASSIGN(const Draft draft, draftFor(backend, call, lifetime));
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
    bool allows = word == "y" || word == "yes";
    if (word == "a" || word == "always") {
        TW_ASSIGN(allows, offerDraft(backend, call, known(rest)));
    }
    if (!allows && word != "n" && word != "no")
        return {};
    TW_TRY(backend.live().answer(call.entry.id, allows, allows ? "" : rest));
    printLine(allows ? "Allowed." : "Denied.");
    return {};
}

Result<int> watchApprovals(const Invocation &invocation)
{
    TW_ASSIGN(const auto backend, invocation.openBackend());
    TW_TRY(backend->live().attend());
    printStreamed("Watching for calls that need an answer. Ctrl-C stops.\n");

    EntryId shown{};
    for (Readiness input{standardInput};;) {
        TW_ASSIGN(const std::vector<WaitingCall> waiting, backend->live().waiting());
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

Result<WaitingCall> namedCall(Backend &backend, const Invocation &invocation)
{
    const auto id = parseInteger(invocation.arguments.front());
    if (!id)
        return invalid(quote(invocation.arguments.front()) + " is not the id of a call");
    TW_ASSIGN(const std::vector<WaitingCall> waiting, backend.live().waiting());
    const auto found =
        std::ranges::find_if(waiting, [&](const WaitingCall &call) { return number(call.entry.id) == id; });
    if (found == waiting.end())
        return fail(ErrorCode::NotFound,
                    "call " + std::to_string(*id) + " is not waiting, so the answer does nothing");
    return *found;
}

void addApprovalAnswers(Command approvals)
{
    Command allow = approvals.add("allow", "Let a waiting call run", "toolwarden approvals allow 412");
    const bool &always =
        allow.flag("--always", "Also draft a narrow policy for it, and ask whether to add that");
    const auto &lifetime = allow.option("--for", "AGE", "Make that policy expire, such as after 8h");
    allow.handle({"ID", 1, 1}, [&](const Invocation &invocation) -> Result<int> {
        TW_ASSIGN(const auto backend, invocation.openBackend());
        TW_ASSIGN(const WaitingCall call, namedCall(*backend, invocation));
        TW_TRY(backend->live().answer(call.entry.id, true, {}));
        if (always || lifetime)
            TW_TRY(offerDraft(*backend, call, lifetime));
        return exitDone;
    });

    Command deny = approvals.add("deny", "Refuse a waiting call",
                                 "toolwarden approvals deny 412 --note 'open a pull request'");
    const auto &note = deny.option("--note", "TEXT", "What to tell the agent");
    deny.handle({"ID", 1, 1}, [&](const Invocation &invocation) -> Result<int> {
        TW_ASSIGN(const auto backend, invocation.openBackend());
        TW_ASSIGN(const WaitingCall call, namedCall(*backend, invocation));
        TW_TRY(backend->live().answer(call.entry.id, false, note.value_or("")));
        return exitDone;
    });
}

} // namespace

void addApprovalCommands(Command root)
{
    Command approvals = root.add("approvals", "Watch for calls that wait for a person, and answer them",
                                 "toolwarden approvals");
    approvals.handle(watchApprovals);
    addApprovalAnswers(approvals);
    Command list =
        approvals.add("list", "List the calls that are waiting", "toolwarden approvals list --json");
    const bool &asJson = list.flag("--json", "Print JSON Lines");
    list.handle([&](const Invocation &invocation) -> Result<int> {
        TW_ASSIGN(const auto backend, invocation.openBackend());
        TW_ASSIGN(const std::vector<WaitingCall> waiting, backend->live().waiting());
        Listing listing(asJson, {"ID", "LEFT", "AGENT", "TOOL", "POLICY", "ARGUMENTS"},
                        "No call is waiting.");
        for (const WaitingCall &call : waiting) {
            const Entry &entry = call.entry;
            const json::Value object =
                valueOf(JsonText{toJsonLine(entry)}).with("deadline", formatTimestamp(call.deadline));
            listing.add(object, {std::to_string(number(entry.id)), std::to_string(call.secondsLeft()) + " s",
                                 entry.caller.value_or("-"), entry.function, entry.policy.value_or("-"),
                                 summarize(entry)});
        }
        listing.print();
        return exitDone;
    });
}

} // namespace tw::cli
