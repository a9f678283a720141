#include "core/agents/hooks/hook.h"

#include "app/cli/commands.h"
#include "app/cli/terminal.h"
#include "core/platform/signalreply.h"
#include "core/platform/system.h"
#include "core/platform/textreader.h"
#include "core/store/trail/fallbacklog.h"

using namespace std::chrono_literals;

namespace tw::cli {
namespace {

// Together these stay inside the time that any agent gives a hook.
constexpr auto readTimeout = 10s;
constexpr auto decisionTimeout = std::chrono::ceil<std::chrono::seconds>(defaultLockTimeout) + 5s;
constexpr auto answerTimeout = 5s;
/// An event after a call holds its result too, so it may be larger than a call can be.
constexpr std::size_t maxEventBytes = 4 * maxCallBytes;

/// Closing the store folds its log into the database, with more syncs than the decision took. While the log
/// is short, that is left to a later process.
void exitIfLogIsShort(const StoreFolder &folder)
{
    constexpr std::int64_t shortLogBytes = 256 << 10;
    const std::string log = folder.database() + "-wal";
    if (fileExists(log) && statusOfFile(log).size < shortLogBytes && flushOutput())
        std::_Exit(exitDone);
}

/// The agent waits for this process. So if the store is busy, the event is left to one that it does not wait
/// for.
void observe(const Hook &hook, const StoreFolder &folder)
{
    constexpr Milliseconds unnoticed = 50ms;
    const auto attempt = [&](Milliseconds lockTimeout) {
        Gate gate(folder);
        gate.setLockTimeout(lockTimeout);
        if (!hook.observe(gate))
            return false;
        exitIfLogIsShort(folder);
        return true;
    };
    if (attempt(unnoticed) || !continueInBackground())
        return;
    SignalReply::sendAfter(decisionTimeout);
    attempt(defaultLockTimeout);
}

Result<int> runHook(const Invocation &invocation)
{
    TW_ASSIGN(const CodingAgent *agent, findCodingAgent(invocation.arguments.front()));
    const bool enforcing = invocation.folder.mayEnforce();
    const FallbackLog log(invocation.folder);
    const auto fallbackFor = [enforcing](const Hook &hook) {
        return hook.fallback(enforcing, "the hook was interrupted, crashed or ran out of time");
    };
    const auto prepare = [&log](Hook::Fallback fallback) {
        SignalReply::prepare(std::move(fallback.answer), [log, line = std::move(fallback.logLine)] {
            if (!line.empty())
                log.append(line);
        });
    };
    prepare(fallbackFor(Hook(*agent, cancelled())));
    SignalReply::sendAfter(readTimeout);

    Gate gate(invocation.folder);
    // Not left to main, whose exit status 2 would deny a call even with nothing enforced.
    try {
        Hook hook(*agent, readTextFile("-", maxEventBytes));
        prepare(fallbackFor(hook));
        SignalReply::sendAfter(decisionTimeout);
        if (hook.isAboutSession()) {
            observe(hook, invocation.folder);
            return exitDone;
        }
        const Hook::Answer answer = hook.pass(gate, [&](Milliseconds wait) {
            // A call that waits for a person has its row already.
            prepare({fallbackFor(hook).answer});
            SignalReply::sendAfter(std::chrono::ceil<std::chrono::seconds>(wait) + answerTimeout);
        });
        SignalReply::send(answer.text);
        if (answer.problem)
            printWarning(answer.problem->message);
    } catch (const std::exception &) {
        std::abort();
    }
    exitIfLogIsShort(invocation.folder);
    return exitDone;
}

} // namespace

void addHookCommand(Command root)
{
    root.add(
            "hook", "Answer one event of an agent's hook, from standard input; `connect` sets this up",
            R"(echo '{"hook_event_name": "PreToolUse", "tool_name": "Bash", "tool_input": {"command": "ls"}}' | toolwarden hook claude)")
        .handle({codingAgentIds("|"), 1, 1}, runHook);
}

} // namespace tw::cli
