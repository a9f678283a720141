#include "core/mcp/calltracker.h"

#include "core/agents/toolreports.h"
#include "core/json/write.h"
#include "core/mcp/messages.h"

namespace tw::mcp {
namespace {

std::size_t contentOf(const Call &call)
{
    return StringHash()(call.function + '\n' + json::write(call.input));
}

} // namespace

CallTracker::Position CallTracker::find(std::string Open::*member, std::string_view value)
{
    return value.empty() ? m_calls.end() : std::ranges::find(m_calls, value, member);
}

std::optional<std::string> CallTracker::takeResumed(const Call &call)
{
    const auto parked = std::ranges::find_if(m_calls, [&](const Open &open) {
        return open.awaitedId.empty() && open.taskId.empty() && open.content == contentOf(call);
    });
    if (parked == m_calls.end())
        return std::nullopt;
    std::string callId = std::move(parked->callId);
    m_calls.erase(parked);
    return callId;
}

void CallTracker::begin(const json::Value &request, const Call &call, EntryId entry)
{
    if (!request.find("id"))
        return m_ended(entry, {.status = Status::NoResult});
    m_calls.push_back({.entry = entry,
                       .callId = call.callId,
                       .content = contentOf(call),
                       .awaitedId = keyOfId(request["id"])});
}

void CallTracker::noteClientMessage(const json::Value &message)
{
    const json::Value &params = message["params"];
    if (hasMethod(message, "notifications/cancelled")) {
        if (const auto call = find(&Open::awaitedId, keyOfId(params["requestId"])); call != m_calls.end())
            end(call, {.status = Status::NoResult, .error = "cancelled by the client"});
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
    m_ended(call->entry, std::move(report));
    m_calls.erase(call);
}

void CallTracker::endAll(const std::string &cause)
{
    while (!m_calls.empty())
        end(m_calls.begin(), {.status = Status::NoResult, .error = cause});
}

} // namespace tw::mcp
