#include "core/gate/filter.h"

#include "app/cli/commands.h"
#include "app/cli/terminal.h"
#include "core/json/write.h"
#include "core/platform/streams.h"
#include "core/platform/textreader.h"

#include <thread>

namespace tw::cli {

void addFilterCommand(Command root)
{
    Command command = root.add(
        "filter", "Read a JSON array of content blocks or tool calls, and print the allowed tool calls",
        R"(echo '[{"type": "tool_use", "id": "t1", "name": "read_file", "input": {}}]' | toolwarden filter --allowlist workers)");
    const auto &allowlist = command.option("--allowlist", "NAME", "The allowlist to apply (required)");
    const auto &agent = command.option("--agent", "A", "Who is calling");
    const auto &session = command.option("--session", "S", "The session to record refusals under");
    const bool &withErrors = command.flag(
        "--with-errors",
        R"(Print {"allowed": [...], "errors": [...]}, with an error result for each refused call)");
    command.handle([&](const Invocation &invocation) -> Result<int> {
        if (!allowlist)
            return invalid("--allowlist is required");
        TW_ASSIGN(const Rules rules, invocation.loadRules());
        TW_TRY(requireByName(rules.allowlists, *allowlist));
        TW_ASSIGN(const std::string text, readTextFile("-", maxCallBytes));

        Gate gate(invocation.folder);
        const Call origin{.caller = agent.value_or(""), .session = session.value_or("")};
        TW_ASSIGN(CallFilter filtered,
                  CallFilter::admit(gate, text, *allowlist, origin).within("standard input"));
        while (!filtered.settle(gate))
            std::this_thread::sleep_for(Gate::answerPollInterval);
        const std::string answer = filtered.toJsonText(withErrors);
        // A program gets the calls byte for byte; a terminal gets them with invisible characters escaped.
        printJsonText(isTerminal(standardOutput) ? json::write(valueOf(JsonText{answer})) : answer);
        for (const Error &problem : filtered.problems())
            printError(problem.message);
        return filtered.problems().empty() ? exitDone : exitError;
    });
}

} // namespace tw::cli
