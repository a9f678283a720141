#include "app/cli/commands.h"
#include "app/cli/terminal.h"
#include "core/gate/gate.h"
#include "core/platform/textreader.h"

namespace tw::cli {
namespace {

Result<int> checkCalls(const Invocation &invocation)
{
    TW_ASSIGN(TextReader input, TextReader::open("-").within("standard input"));
    Gate gate(invocation.folder);
    int status = exitDone;
    for (;;) {
        // The caller may be waiting for this answer before it sends the next call.
        if (!input.hasBufferedLine())
            TW_TRY(flushOutput());
        TW_ASSIGN(const auto line, input.readLine(maxCallBytes).within("standard input"));
        if (!line)
            return status;
        if (!line->tooLong && trimmed(line->text).empty())
            continue;

        // Every line gets an answer, so that answers stay in step with calls.
        const Result<Call> call = line->tooLong ? fail(callTooLarge()) : parseCall(line->text);
        const Admission admission = call ? gate.check(*call) : gate.undecidable(call.error());
        json::Object answer = toJson(admission.decision);
        answer.push_back({"effects", toJson(admission.effects)});
        if (admission.problem) {
            answer.push_back({"error", admission.problem->message});
            printError("line " + std::to_string(input.lineNumber()) + ": " + admission.problem->message);
        }
        printJson(answer);
        status = std::max(status, admission.problem                            ? exitError
                                  : admission.decision.action == Action::Allow ? exitDone
                                                                               : exitNo);
    }
}

} // namespace

void addCheckCommand(Command root)
{
    root.add(
            "check", "Decide calls from standard input, one JSON object a line, without recording them",
            R"(echo '{"caller_tags": ["intern"], "target_tags": ["shell"], "function": "exec"}' | toolwarden check)")
        .handle(checkCalls);
}

} // namespace tw::cli
