#include "app/cli/commands.h"
#include "app/cli/terminal.h"
#include "core/gate/gate.h"
#include "core/platform/clock.h"
#include "core/platform/outputrelay.h"
#include "core/platform/system.h"

#include <cstring>

namespace tw::cli {
namespace {

constexpr int exitDenied = 126;

ChildExit decideAndRun(const Invocation &invocation, const Call &call)
{
    Gate gate(invocation.folder);
    const ExecSource source;
    Admission admission = gate.admit(call, source);
    if (admission.deadline)
        printNote("Waiting for approval of call " + std::to_string(number(*admission.entry)) + ": "
                  + admission.decision.reason);
    admission = gate.await(std::move(admission), source);
    if (!admission.proceed) {
        const auto &allowlist = admission.decision.allowlist;
        printError((allowlist ? "denied by allowlist " + quote(*allowlist) + ": " : "")
                   + describeRefusal(admission.decision));
        return {exitDenied};
    }
    if (admission.problem)
        printWarning(admission.problem->message + "; nothing is being enforced, so it runs unrecorded");

    OutputCapture output;
    const auto start = std::chrono::steady_clock::now();
    const Result<ChildExit> ran =
        runChild(invocation.arguments, std::bind_front(&OutputCapture::append, &output));
    ChildExit exit = ran ? *ran : ChildExit::ofFailure(ran.error());
    const std::optional<Error> trouble = ran ? exit.lostOutput : ran.error();
    if (trouble)
        printError(trouble->message);
    if (!admission.entry)
        return exit;

    Outcome outcome{
        .status = exit.code == 0 ? Status::Ok : Status::Error,
        .exitCode = exit.code,
        .durationMs =
            std::chrono::duration_cast<Milliseconds>(std::chrono::steady_clock::now() - start).count()};
    gate.scrubber().setResult(outcome, output);
    if (trouble)
        outcome.error = trouble->message;
    else if (exit.signal != 0)
        outcome.error =
            "ended by signal " + std::to_string(exit.signal) + " (" + describeSignal(exit.signal) + ')';
    if (const Result<> recorded = gate.finish(*admission.entry, std::move(outcome)); !recorded)
        printWarning(recorded.error().message);
    return exit;
}

} // namespace

void addExecCommand(Command root)
{
    Command command = root.add("exec", "Decide a command, run it and record it; exits 126 if it is denied",
                               "toolwarden exec --agent build-bot -- make test");
    const auto &agent =
        command.option("--agent", "A", "Who is calling; its tags come from `toolwarden agent add`");
    const auto &session = command.option("--session", "S", "The session to record it under");
    const auto &skill = command.option("--skill", "K", "The skill that asked for it");
    command.handle({"-- COMMAND...", 1, Arguments::any, true},
                   [&](const Invocation &invocation) -> Result<int> {
                       const Call call{.function = "exec",
                                       .input = json::Object{{"command", invocation.arguments}},
                                       .caller = agent.value_or(""),
                                       .targetTags = Strings{"shell"},
                                       .cwd = workingFolder(),
                                       .session = session.value_or(""),
                                       .skill = skill.value_or("")};
                       return exitLike(decideAndRun(invocation, call));
                   });
}

} // namespace tw::cli
