#include "core/agents/histories/responseitems.h"

#include "core/agents/histories/pairingreader.h"
#include "core/agents/toolkind.h"
#include "core/agents/toolreports.h"

namespace tw {
namespace {

/// It has an outcome for each command, and the first that failed is the call's.
ToolReport reportOfShellCall(std::span<const json::Value> commands)
{
    std::string text;
    for (const json::Value &each : commands)
        text.append(each["stdout"].text()).append(each["stderr"].text());
    for (const json::Value &each : commands) {
        if (const std::optional<std::int64_t> code = each["outcome"]["exit_code"].integer(); code != 0)
            return code ? reportOfOutput(text, code) : reportOfFailure(text);
    }
    return reportOfOutput(text, 0);
}

} // namespace

std::string idOfResponseItem(const json::Value &item)
{
    return std::string((item["call_id"].isString() ? item["call_id"] : item["id"]).text());
}

std::optional<Call> callOfResponseItem(const json::Value &item, Call origin)
{
    const std::string_view type = item["type"].text();
    if (!type.ends_with("_call"))
        return std::nullopt;
    Call call = std::move(origin);
    call.callId = idOfResponseItem(item);

    const std::string name(item["name"].isString() ? item["name"].text() : type.substr(0, type.size() - 5));
    const std::string_view server = serverOfNamespace(item["namespace"].text());
    if (!server.empty() && !name.starts_with("mcp__"))
        identifyMcpTool(call, server, name);
    else
        identifyTool(call, name);

    if (item.find("arguments") || item.find("input") || item.find("action")) {
        call.input = decodedArguments(item[item.find("arguments") ? "arguments"
                                           : item.find("input")   ? "input"
                                                                  : "action"]);
    } else {
        json::Object arguments;
        std::ranges::copy_if(item.members(), std::back_inserter(arguments), [](const json::Member &member) {
            return !isOneOf(member.key, {"type", "id", "call_id", "status", "result", "output"});
        });
        call.input = std::move(arguments);
    }
    if (type == "shell_call")
        call.input = withCommandsAsScript(call.input);
    if (const std::string_view folder = call.input["workdir"].text(); folder.starts_with('/'))
        call.cwd = folder;
    return call;
}

std::optional<ToolReport> reportOfResponseItem(const json::Value &item)
{
    const std::string_view type = item["type"].text();
    if (type == "shell_call_output" && !item["output"].items().empty())
        return reportOfShellCall(item["output"].items());
    if (type.ends_with("_output") && item["status"] == "failed")
        return reportOfFailure(joinedText(item["output"]));
    if (type.ends_with("_output"))
        return item.find("output") ? reportOfResponseOutput(item["output"]) : reportOfOutput(item["tools"]);
    if (!type.ends_with("_call") || item["call_id"].isString())
        return std::nullopt;
    const json::Value &output = item.find("result") ? item["result"] : item["output"];
    if (item["status"] == "failed")
        return reportOfFailure(output);
    return item["status"] == "completed" ? std::optional(reportOfOutput(output)) : std::nullopt;
}

ToolReport reportOfResponseOutput(const json::Value &output)
{
    const json::Value content = joinedText(output);
    const std::string_view text = content.text();
    if (const json::Value wrapper = content.isObject() ? content : objectIn(text);
        wrapper["metadata"]["exit_code"].integer()) {
        ToolReport report = reportOfOutput(wrapper["output"], wrapper["metadata"]["exit_code"].integer());
        report.durationMs = millisecondsOf(wrapper["metadata"]["duration_seconds"].number());
        return report;
    }
    if (contains(firstBytes(text, 40), "blocked by PreToolUse hook"))
        return reportOfFailure(content, Status::Denied);
    if (text.starts_with("apply_patch verification failed"))
        return reportOfFailure(content);

    // Only the header is the harness's own; the command's output could say anything.
    const bool hasHeader =
        text.starts_with("Exit code: ") || text.starts_with("Chunk ID: ") || text.starts_with("Wall time: ");
    const std::string_view header = hasHeader ? text.substr(0, text.find("\nOutput:")) : "";
    const auto stated = numberAfter("Exit code: ", header.substr(0, header.find('\n')));
    ToolReport report =
        reportOfOutput(content, stated ? stated : numberAfter("Process exited with code ", header));
    if (const std::size_t at = header.find("Wall time: "); at != std::string_view::npos) {
        const std::string_view seconds = header.substr(at + 11);
        report.durationMs = millisecondsOf(json::Number::parse(seconds.substr(0, seconds.find(' '))));
    }
    return report;
}

} // namespace tw
