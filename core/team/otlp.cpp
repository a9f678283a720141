#include "core/team/otlp.h"

#include "core/audit/entryeffects.h"
#include "core/audit/entryformat.h"
#include "core/audit/sessionevent.h"
#include "core/json/parse.h"
#include "core/json/write.h"
#include "core/platform/clock.h"
#include "core/platform/filelock.h"
#include "core/platform/system.h"
#include "core/store/search/trail.h"
#include "core/store/state/forwarding.h"

#include <QDateTime>

namespace tw::team {
namespace {

json::Value anyValueOf(const json::Value &value)
{
    if (value.isArray()) {
        json::Array items;
        std::ranges::transform(value.items(), std::back_inserter(items), anyValueOf);
        return json::Object{{"arrayValue", json::Object{{"values", std::move(items)}}}};
    }
    return json::Object{value.boolean()   ? json::Member{"boolValue", value}
                        : value.integer() ? json::Member{"intValue", std::to_string(*value.integer())}
                                          : json::Member{"stringValue", json::plainText(value)}};
}

json::Array attributesOf(const json::Object &members)
{
    json::Array attributes;
    for (const auto &[key, value] : members) {
        if (!value.isNull())
            attributes.emplace_back(json::Object{{"key", key}, {"value", anyValueOf(value)}});
    }
    return attributes;
}

std::string nanosecondsOf(Timestamp time)
{
    constexpr std::int64_t latest = std::numeric_limits<std::int64_t>::max() / 1'000'000;
    return std::to_string(std::clamp<std::int64_t>(toMilliseconds(time), 0, latest) * 1'000'000);
}

json::Object contentOf(const Entry &row)
{
    const auto textOf = [](const std::optional<JsonText> &text) {
        return text ? json::Value(text->text) : json::Value();
    };
    if (isSessionEvent(row.kind))
        return {{"toolwarden.text", known(textOfEvent(row))}};
    if (row.kind == Kind::Admin)
        return {{"toolwarden.change", textOf(row.input)}, {"toolwarden.target", row.target}};
    return {{"gen_ai.tool.call.arguments", textOf(row.input)},
            {"gen_ai.tool.call.result", textOf(row.result)},
            {"toolwarden.error", row.error},
            {"toolwarden.reason", row.reason},
            {"process.working_directory", row.cwd}};
}

json::Value logRecordOf(const Entry &row, RecordNumber record, bool withContent)
{
    const bool isCall = row.kind == Kind::Call;
    // From what never changes of a row, so that it is the same in every state and on every attempt.
    const std::string rowId = toHex(Sha256()
                                        .add(row.machine.value_or(hostName()))
                                        .add(number(row.id))
                                        .add(toMilliseconds(row.time))
                                        .add(row.function)
                                        .digest())
                                  .substr(0, 32);
    json::Object members{{"log.record.uid", rowId + '-' + std::to_string(record)},
                         {"toolwarden.row.uid", rowId},
                         {"toolwarden.row.id", number(row.id)},
                         {"toolwarden.record", record},
                         {"toolwarden.source", row.source},
                         {"toolwarden.machine", row.machine},
                         {"user.name", row.kind == Kind::Admin ? row.caller : row.user},
                         {"gen_ai.conversation.id", row.session},
                         {"gen_ai.agent.name", row.kind == Kind::Admin ? std::nullopt : row.caller}};
    if (isCall)
        members.insert(members.end(),
                       {{"gen_ai.operation.name", "execute_tool"},
                        {"gen_ai.tool.name", row.function},
                        {"gen_ai.tool.call.id", row.callId},
                        {"gen_ai.skill.name", row.skill},
                        {"process.exit.code", row.exitCode},
                        {"error.type", known(row.status == Status::Error    ? "tool_error"
                                             : row.status == Status::Denied ? "denied"
                                                                            : "")},
                        {"toolwarden.target", row.target},
                        {"toolwarden.status", nameOf(row.status)},
                        {"toolwarden.decision", row.decision ? known(nameOf(*row.decision)) : std::nullopt},
                        {"toolwarden.policy", row.policy},
                        {"toolwarden.allowlist", row.allowlist},
                        {"toolwarden.enforced", row.enforced},
                        {"toolwarden.duration_ms", row.durationMs},
                        {"toolwarden.effects", valuesIn(effectsOf(row), "effect")}});
    if (withContent)
        std::ranges::move(contentOf(row), std::back_inserter(members));
    const auto [severity, severityName] = row.status == Status::Error    ? std::pair(17, "ERROR")
                                          : row.status == Status::Denied ? std::pair(13, "WARN")
                                                                         : std::pair(9, "INFO");
    return json::Object{{"timeUnixNano", nanosecondsOf(row.time)},
                        {"observedTimeUnixNano", nanosecondsOf(now())},
                        {"severityNumber", severity},
                        {"severityText", severityName},
                        {"eventName", "toolwarden." + std::string(nameOf(row.kind))},
                        {"body", anyValueOf((isCall ? "execute_tool " : "") + row.function)},
                        {"attributes", attributesOf(members)}};
}

std::string requestOf(json::Array records)
{
    const json::Object resource{{"attributes", attributesOf({{"service.name", "toolwarden"},
                                                             {"service.version", TOOLWARDEN_VERSION},
                                                             {"host.name", hostName()}})}};
    const json::Object scope{{"scope", json::Object{{"name", "toolwarden"}, {"version", TOOLWARDEN_VERSION}}},
                             {"logRecords", std::move(records)}};
    return json::write(json::Object{
        {"resourceLogs",
         json::Array(1, json::Object{{"resource", resource}, {"scopeLogs", json::Array(1, scope)}})}});
}

/// Seconds, or an HTTP date.
Milliseconds delayIn(const std::string &header)
{
    const QDateTime date = QDateTime::fromString(
        QString::fromStdString(header).replace(QLatin1String("GMT"), QLatin1String("+0000")),
        Qt::RFC2822Date);
    const std::int64_t seconds =
        parseInteger(header).value_or(QDateTime::fromMSecsSinceEpoch(toMilliseconds(now())).secsTo(date));
    return std::chrono::seconds(std::clamp<std::int64_t>(seconds, 0, 3600));
}

} // namespace

Result<OtlpProgress> forwardToCollector(Store &store, const OtlpOptions &options, const Post &post)
{
    constexpr std::size_t mostBytes = 2 << 20;
    TW_ASSIGN(WebAddress address, parseWebAddress(options.url));
    address.path += address.path.ends_with("/v1/logs") ? "" : "/v1/logs";
    const std::string destination = address.toString();
    TW_ASSIGN(const FileLock lock,
              FileLock::acquire(store.folder().file("forward.lock"), {.stop = store.stopToken()}));
    const std::unique_ptr<Trail> trail = trailOf(store);
    TW_ASSIGN(const RecordNumber end, trail->lastRecord());
    TW_ASSIGN(RecordNumber reached, Forwarding(store).reached(destination));

    OtlpProgress progress;
    for (std::int64_t batchSize = 500; reached < end;) {
        json::Array records;
        std::size_t bytes = 0;
        TW_ASSIGN(const RecordNumber next,
                  trail->eachChange(
                      reached, Query::ofAllKinds(), batchSize, [&](RecordNumber record, const Entry &row) {
                          bytes += json::write(
                                       records.emplace_back(logRecordOf(row, record, options.sendsContent)))
                                       .size();
                          return bytes < mostBytes;
                      }));
        const std::int64_t count = std::ssize(records);
        const Result<Reply> reply = count == 0 ? Reply{200}
                                               : post({.address = address,
                                                       .headers = options.headers,
                                                       .body = requestOf(std::move(records)),
                                                       .timeout = std::chrono::seconds(10)});
        if (reply && reply->status == 413 && count > 1) {
            batchSize = std::max<std::int64_t>(1, (next - reached) / 2);
            continue;
        }
        const json::Value answer = json::parseStored(reply ? reply->body : "").value_or(json::Value());
        if (reply && reply->status == 413) {
            progress.warnings.push_back("the collector refused the row at record " + std::to_string(next)
                                        + " as too large");
        } else if (!reply || reply->status / 100 != 2) {
            const std::string cause =
                answer["message"].isString() ? ": " + shortened(answer["message"].text(), 300) : "";
            progress.failure = reply ? Error{ErrorCode::Storage, "the collector answered "
                                                                     + std::to_string(reply->status) + cause}
                                     : reply.error().within("the collector");
            if (!reply || reply->status == 429 || (reply->status >= 502 && reply->status <= 504))
                progress.retryAfter = delayIn(reply ? reply->retryAfter : "");
            return progress;
        } else {
            const json::Value &partial = answer["partialSuccess"];
            const std::int64_t rejected =
                parseInteger(json::plainText(partial["rejectedLogRecords"])).value_or(0);
            if (rejected > 0 || !partial["errorMessage"].text().empty())
                progress.warnings.push_back("the collector dropped " + counted(rejected, "record") + ": "
                                            + shortened(partial["errorMessage"].text(), 300));
            progress.sent += count - rejected;
        }
        TW_TRY(Forwarding(store).save(destination, reached = next));
    }
    return progress;
}

} // namespace tw::team
