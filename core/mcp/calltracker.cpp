#include "core/mcp/calltracker.h"

#include "core/agents/setup/configfile.h"
#include "core/agents/toolreports.h"

namespace tw::mcp {

CallTracker::Position CallTracker::find(std::string Open::*member, std::string_view value)
{
    return value.empty() ? m_calls.end() : std::ranges::find(m_calls, value, member);
}

std::optional<CallTracker::Admitted> CallTracker::takeResumed(Call &call)
{
    const auto parked = std::ranges::find_if(m_calls, [&](const Open &open) {
        return open.awaitedId.empty() && open.taskId.empty() && open.function == call.function
               && isSameButForOrder(open.input, call.input);
    });
    if (parked == m_calls.end())
        return std::nullopt;
    call.input = std::move(parked->input);
    Admitted admitted = std::move(parked->admitted);
    m_calls.erase(parked);
    return admitted;
}

void CallTracker::begin(const json::Value &request, const Call &call, Admitted admitted)
{
    if (!request.find("id"))
        return m_ended(admitted.entry, {.status = Status::NoResult});
    m_calls.push_back({.admitted = std::move(admitted),
                       .function = call.function,
                       .input = call.input,
                       .awaitedId = keyOfId(request["id"])});
    if (request["id"].isNull())
        abandon(std::prev(m_calls.end()), "its id is null, which a server need not answer");
}

void CallTracker::noteClientMessage(const json::Value &message)
{
    const json::Value &params = message["params"];
    if (hasMethod(message, "notifications/cancelled")) {
        if (const auto call = find(&Open::awaitedId, keyOfId(params["requestId"])); call != m_calls.end())
            abandon(call, "cancelled by the client");
    } else if (hasMethod(message, "tasks/result")) {
        if (const auto call = find(&Open::taskId, params["taskId"].text()); call != m_calls.end())
            call->awaitedId = keyOfId(message["id"]);
    }
}

void CallTracker::noteServerMessage(const json::Value &message)
{
    // The server's own requests have ids too, which may equal the client's.
    if (message.find("method"))
        return readTaskStatus(message["params"]);
    if (const auto call = find(&Open::awaitedId, keyOfId(message["id"])); call != m_calls.end())
        return readAnswer(call, message);
    readLateAnswer(message);
    readTaskStatus(message["result"]);
}

void CallTracker::readAnswer(Position call, const json::Value &message)
{
    const json::Value &result = message["result"];
    const json::Value &task =
        result["resultType"] == "task" && !result.find("task") ? result : result["task"];
    if (!message["error"].isNull()) {
        end(call, reportOfFailure(message["error"]["message"].isString() ? message["error"]["message"]
                                                                         : message["error"]));
    } else if (result["resultType"] == "input_required" || task["taskId"].isString()) {
        call->awaitedId.clear();
        call->taskId = task["taskId"].text();
    } else {
        end(call, reportOfMcpResult(result));
    }
}

void CallTracker::readLateAnswer(const json::Value &message)
{
    // An error with a null id is about some message that the server could not read, whichever that was.
    const bool isFailure = !message["error"].isNull();
    const auto call = std::ranges::find(m_abandoned, keyOfId(message["id"]), &Open::awaitedId);
    if (call == m_abandoned.end() || !message.find("id") || (isFailure && message["id"].isNull())
        || message["result"]["resultType"] == "input_required")
        return;
    ToolReport report = isFailure ? reportOfFailure(message["error"]) : reportOfMcpResult(message["result"]);
    // The row's error already says why it was abandoned.
    if (report.error && report.result.isNull())
        report.result = *report.error;
    m_ended(call->admitted.entry, std::move(report));
    m_abandoned.erase(call);
}

void CallTracker::readTaskStatus(const json::Value &task)
{
    const auto call = find(&Open::taskId, task["taskId"].text());
    if (call == m_calls.end())
        return;
    if (task["result"].isObject())
        end(call, reportOfMcpResult(task["result"]));
    else if (task["status"] == "failed")
        end(call, reportOfFailure(task.find("error") ? task["error"] : task["statusMessage"]));
    else if (task["status"] == "cancelled")
        end(call, {.status = Status::NoResult, .error = "the task was cancelled"});
}

void CallTracker::end(Position call, ToolReport report)
{
    report.durationMs =
        std::chrono::duration_cast<Milliseconds>(std::chrono::steady_clock::now() - call->start).count();
    m_ended(call->admitted.entry, std::move(report));
    m_calls.erase(call);
}

void CallTracker::abandon(Position call, std::string cause)
{
    constexpr std::size_t mostAbandoned = 1000;
    m_abandoned.emplace_front(*call).input = {};
    m_abandoned.resize(std::min(m_abandoned.size(), mostAbandoned));
    end(call, {.status = Status::NoResult, .error = std::move(cause)});
}

void CallTracker::endAll(const std::string &cause)
{
    while (!m_calls.empty())
        end(m_calls.begin(), {.status = Status::NoResult, .error = cause});
}

} // namespace tw::mcp
