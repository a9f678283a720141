#include "app/cli/commands.h"
#include "app/cli/terminal.h"
#include "core/platform/system.h"

#include <QRandomGenerator>

#include <thread>

using namespace std::chrono_literals;

namespace tw::cli {
namespace {

/// As OpenTelemetry's exporters take them: `name=value,…`, with the values percent-encoded.
Result<std::vector<std::pair<std::string, std::string>>> headersFromEnvironment()
{
    const char *variable = environmentVariable("OTEL_EXPORTER_OTLP_LOGS_HEADERS").empty()
                               ? "OTEL_EXPORTER_OTLP_HEADERS"
                               : "OTEL_EXPORTER_OTLP_LOGS_HEADERS";
    std::vector<std::pair<std::string, std::string>> headers;
    for (const std::string &pair : splitList(environmentVariable(variable))) {
        const std::size_t equals = pair.find('=');
        const std::string name(trimmed(pair.substr(0, equals)));
        const std::string value = percentDecoded(trimmed(pair.substr(equals + 1)));
        if (equals == std::string::npos || name.empty() || percentEncoded(name) != name
            || std::ranges::any_of(value, [](unsigned char c) { return c < ' '; }))
            return invalidField(variable, "must be NAME=VALUE pairs with commas between them");
        headers.emplace_back(name, value);
    }
    return headers;
}

} // namespace

void addAuditForwardCommand(Command audit)
{
    Command command =
        audit.add("forward", "Send rows to an OpenTelemetry collector, from where the last run stopped",
                  "toolwarden audit forward --otlp http://localhost:4318");
    const auto &url = command.option("--otlp", "URL", "The collector's OTLP/HTTP address (required)");
    const bool &once = command.flag("--once", "Stop at the end of the trail, or at a failure");
    const bool &noContent = command.flag("--no-content", "Leave out arguments, results, errors and prompts");
    command.handle([&](const Invocation &invocation) -> Result<int> {
        TW_ASSIGN(const team::Post post, invocation.network());
        if (!url || invocation.hub)
            return invalid(url ? "forwarding runs on the hub itself, not through --hub"
                               : "--otlp is required");
        team::OtlpOptions options{.url = *url, .sendsContent = !noContent};
        TW_ASSIGN(options.headers, headersFromEnvironment());
        TW_ASSIGN(const auto backend, invocation.openBackend());
        constexpr int retriesForOnce = 3;
        std::int64_t sent = 0;
        for (int failures = 0;;) {
            backend->maintenance().closeAbandonedCalls();
            TW_ASSIGN(const team::OtlpProgress progress, backend->team().forward(options, post));
            std::ranges::for_each(progress.warnings, printWarning);
            sent += progress.sent;
            failures = !progress.failure ? 0 : progress.sent > 0 ? 1 : failures + 1;
            if (progress.failure && (!progress.retryAfter || (once && failures > retriesForOnce)))
                return fail(progress.failure->within("sent " + counted(sent, "row")
                                                     + ", and the next run goes on from there"));
            if (!progress.failure && once)
                break;
            if (progress.failure)
                printWarning(progress.failure->message);
            const Milliseconds backoff =
                250ms * (1 << std::min(failures, 8)) + Milliseconds(QRandomGenerator::global()->bounded(250));
            std::this_thread::sleep_for(progress.failure ? std::max(backoff, *progress.retryAfter) : 1s);
        }
        printLine("Sent " + counted(sent, "row") + '.');
        return exitDone;
    });
}

} // namespace tw::cli
