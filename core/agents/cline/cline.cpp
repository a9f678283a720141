#include "core/agents/cline/cline.h"

#include "core/agents/histories/pairingreader.h"
#include "core/agents/setup/configfile.h"
#include "core/agents/toolkind.h"
#include "core/agents/toolreports.h"

namespace tw {
namespace {

constexpr std::string_view messagesEnding = ".messages.json";

class ClineReader : public PairingReader {
public:
    explicit ClineReader(const HistoryContext &given)
        : PairingReader(given)
    {
    }

    Result<> read(json::Value record) override
    {
        // The file beside it says where and when the session ran.
        const std::string &path = context().path;
        const json::Value manifest =
            path.ends_with(messagesEnding)
                ? settingsIn(path.substr(0, path.size() - messagesEnding.size()) + ".json")
                : json::Value();
        const Call origin{.caller = "cline",
                          .cwd = std::string(manifest["cwd"].text()),
                          .session = std::string(record["sessionId"].text())};
        Timestamp time = parseTimestamp(manifest["started_at"].text()).value_or(context().fileTime);
        Result<> outcome;
        for (const json::Value &message : record["messages"].items()) {
            const std::optional<Timestamp> stated = timeOfMilliseconds(message["ts"]);
            time = stated.value_or(time);
            if (message["role"] == "user")
                addPrompt(origin, message["content"], {time, !stated});
            else
                addText(origin, message["content"], {time, !stated});
            for (const json::Value &block : message["content"].items()) {
                if (block["type"] == "tool_result")
                    addReport(std::string(block["tool_use_id"].text()), reportOf(block));
                if (block["type"] != "tool_use")
                    continue;
                Call call = origin;
                identifyTool(call, block["name"].text());
                const json::Value &input = block["input"];
                call.input = input.find("command") ? input : withCommandsAsScript(input);
                call.callId = block["id"].text();
                const ImportedCall::Match match = matchFor(call);
                keepFirstFailure(outcome, addCall(std::move(call), {time, !stated}, match));
            }
        }
        return outcome;
    }

private:
    /// A tool that takes several things gives a result for each.
    static ToolReport reportOf(const json::Value &block)
    {
        const json::Value content = joinedText(block["content"]);
        const bool hasFailed =
            block["is_error"].isTrue() || std::ranges::any_of(content.items(), [](const json::Value &each) {
                return each["success"] == false;
            });
        return hasFailed ? reportOfFailure(content) : reportOfOutput(content);
    }
};

class Cline : public KnownAgent {
public:
    using KnownAgent::KnownAgent;

    std::unique_ptr<HistoryReader> historyReader(const json::Value &firstRecord,
                                                 const HistoryContext &context) const override
    {
        const bool fits = firstRecord["version"].integer() == 1 && firstRecord.find("sessionId")
                          && firstRecord["messages"].isArray();
        return fits ? std::make_unique<ClineReader>(context) : nullptr;
    }

    bool isOtherFile(std::string_view path) const override
    {
        return contains(path, "/data/sessions/") && !path.ends_with(messagesEnding);
    }
};

} // namespace

const KnownAgent &clineAgent()
{
    static const Cline agent({.id = "cline",
                              .title = "Cline",
                              .histories = {"data/sessions"},
                              .tools = {{kinds::shell, {"run_commands", "execute_command"}},
                                        {kinds::fileRead, {"read_files", "search_codebase", "list_files"}},
                                        {kinds::fileWrite, {"editor", "write_to_file", "replace_in_file"}},
                                        {kinds::web, {"fetch_web_content"}}},
                              .subagentTools = {"spawn_agent"},
                              .notTyped = {"<environment_details>", "[SYSTEM]"},
                              .typedTag = "user_input"});
    return agent;
}

} // namespace tw
