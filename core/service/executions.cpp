#include "core/service/executions.h"

#include "core/base/unicode.h"
#include "core/json/parse.h"
#include "core/json/write.h"

namespace tw::service {
namespace {

constexpr std::string_view executionPrefix = "exec_";

Ending failedEnding(int httpStatus, std::string category, std::string error)
{
    repairUtf8(error);
    return {.error = std::move(error), .httpStatus = httpStatus, .category = std::move(category)};
}

json::Value bodyAsValue(std::string body)
{
    if (Result<json::Value> value = json::parse(body, {.forgiving = true}))
        return std::move(*value);
    repairUtf8(body);
    return body.empty() ? json::Value() : body;
}

std::string_view statusOf(const Execution &execution)
{
    return !execution.ending         ? (execution.isHeld ? "queued" : "running")
           : execution.ending->error ? "failed"
                                     : "succeeded";
}

/// The result is spliced in as text, since parsing it again could stall the network's thread.
http::Response executionResponse(int status, const Execution &execution, json::Object members)
{
    members.insert(members.begin(), {{"execution_id", execution.id}, {"run_id", known(execution.runId)}});
    std::string text = json::write(members);
    if (const auto &ending = execution.ending; ending && (ending->result || !ending->error))
        text.insert(text.size() - 1, (ending->error ? R"(,"error_details":)" : R"(,"result":)")
                                         + (ending->result ? ending->result->text : "null"));
    http::Response response = http::jsonTextResponse(status, std::move(text));
    response.headers.insert(response.headers.end(),
                            {{"X-Execution-ID", execution.id}, {"X-Run-ID", execution.runId}});
    return response;
}

std::size_t weightOf(const Execution &execution)
{
    const Ending &ending = *execution.ending;
    return 1024 + execution.runId.size() + (ending.result ? ending.result->text.size() : 0)
           + (ending.error ? ending.error->size() : 0);
}

} // namespace

Ending Ending::ofAnswer(const Result<http::Response> &answer)
{
    if (!answer && answer.error().code == ErrorCode::Unreachable)
        return failedEnding(504, "agent_unreachable", answer.error().message);
    if (!answer)
        return failedEnding(502, "bad_response", answer.error().message);

    const int status = answer->status;
    Ending ending;
    if (status >= 300)
        ending = failedEnding(
            status / 100 == 4 ? status : 502, "agent_error",
            "the agent answered " + std::to_string(status)
                + (status < 400 ? ", and redirects are not followed" : ": " + shortened(answer->body, 500)));
    ending.result = JsonText::of(bodyAsValue(answer->body));
    return ending;
}

Result<std::optional<Ending>> Ending::ofCallback(const json::Value &body)
{
    const std::string status = lowered(body["status"].text());
    if (isOneOf(status, {"succeeded", "success", "completed"}))
        return Ending{.result = JsonText::of(body["result"])};
    if (isOneOf(status, {"failed", "error", "cancelled", "timeout"}))
        return Ending{.result = JsonText::of(body["error_details"]),
                      .error = body["error"].isNull() ? "the agent reported: " + status
                                                      : json::plainText(body["error"])};
    if (isOneOf(status, {"pending", "queued", "running", "waiting", "paused"}))
        return std::nullopt;
    return invalidField("status",
                        quote(status) + " is not one of succeeded, failed, cancelled, timeout, running");
}

std::string Execution::idOf(EntryId entry)
{
    return std::string(executionPrefix) + std::to_string(number(entry));
}

std::optional<EntryId> Execution::entryOf(std::string_view id)
{
    const auto serial =
        id.starts_with(executionPrefix) ? parseInteger(id.substr(executionPrefix.size())) : std::nullopt;
    return serial && idOf(EntryId(*serial)) == id ? std::optional(EntryId(*serial)) : std::nullopt;
}

Execution Execution::ofEntry(const Entry &entry)
{
    Execution execution{.id = idOf(entry.id),
                        .caller = entry.caller.value_or(""),
                        .target = entry.target.value_or(""),
                        .function = entry.function,
                        .entry = entry.id,
                        .startedAt = entry.time,
                        .isHeld = entry.status == Status::Waiting,
                        .fromTrail = true};
    if (entry.status == Status::Denied)
        execution.ending = {.error = accessDenied, .time = entry.time};
    else if (!isUnfinished(entry.status))
        execution.ending = {.result = entry.result,
                            .error =
                                entry.status == Status::Ok
                                    ? std::nullopt
                                    : std::optional(entry.error.value_or("the call ended without a result")),
                            .time = entry.time + Milliseconds(entry.durationMs.value_or(0))};
    return execution;
}

http::Response Execution::queuedResponse() const
{
    return executionResponse(202, *this,
                             {{"workflow_id", runId},
                              {"status", "queued"},
                              {"target", target + '.' + function},
                              {"type", type},
                              {"created_at", formatTimestamp(startedAt)},
                              {"enqueued_at", formatTimestamp(startedAt)},
                              {"webhook_registered", false}});
}

http::Response Execution::finalResponse() const
{
    json::Object members{{"status", statusOf(*this)},
                         {"duration_ms", (ending->time - startedAt).count()},
                         {"finished_at", formatTimestamp(ending->time)}};
    if (ending->httpStatus != 200)
        members.insert(members.end(), {{"error", ending->error}, {"error_category", ending->category}});
    else if (ending->error)
        members.push_back({"error_message", ending->error});
    return executionResponse(ending->httpStatus, *this, std::move(members));
}

http::Response Execution::statusResponse() const
{
    json::Object members{{"status", statusOf(*this)},
                         {"started_at", formatTimestamp(startedAt)},
                         {"webhook_registered", false}};
    if (ending)
        members.insert(members.end(), {{"completed_at", formatTimestamp(ending->time)},
                                       {"duration_ms", (ending->time - startedAt).count()}});
    if (ending && ending->error)
        members.push_back({"error", ending->error});
    if (ending && fromTrail)
        members.push_back(
            {"status_reason", "read from the audit trail, where secrets are redacted and long fields cut"});
    return executionResponse(200, *this, std::move(members));
}

void RecentExecutions::add(Execution execution)
{
    m_bytes += weightOf(execution);
    m_oldestFirst.push_back(execution.id);
    m_byId.emplace(m_oldestFirst.back(), std::move(execution));
    for (constexpr std::size_t maxBytes = std::size_t(64) << 20; m_bytes > maxBytes;
         m_oldestFirst.pop_front()) {
        if (const auto oldest = m_byId.extract(m_oldestFirst.front()))
            m_bytes -= weightOf(oldest.mapped());
    }
}

const Execution *RecentExecutions::find(const std::string &id) const
{
    const auto found = m_byId.find(id);
    return found == m_byId.end() ? nullptr : &found->second;
}

} // namespace tw::service
