#include "core/agents/histories/pairingreader.h"
#include "core/agents/opencode/opencode.h"
#include "core/agents/setup/configfile.h"
#include "core/json/parse.h"
#include "core/store/sql/database.h"

namespace tw {
namespace {

class OpenCodeReader : public PairingReader {
public:
    explicit OpenCodeReader(const HistoryContext &given)
        : PairingReader(given)
    {
        for (const char *name : {"/opencode.json", "/opencode.jsonc"}) {
            const json::Value config = settingsIn(opencodeAgent().folder() + name);
            std::ranges::transform(config["mcp"].members(), std::back_inserter(m_servers),
                                   &json::Member::key);
        }
    }

    Result<> read(json::Value record) override
    {
        const json::Value &session = record["info"];
        const bool isSubagent = !session["parentID"].text().empty();
        const Call origin{.caller = "opencode",
                          .cwd = std::string(session["directory"].text()),
                          .session = std::string(session[isSubagent ? "parentID" : "id"].text()),
                          .subagent = std::string(isSubagent ? session["id"].text() : "")};
        Result<> outcome;
        for (const json::Value &message : record["messages"].items()) {
            readText(origin, message);
            for (const json::Value &part : message["parts"].items()) {
                // A pending call has no arguments yet, and comes again when it has.
                if (part["type"] == "tool" && part["state"]["status"] != "pending")
                    keepFirstFailure(outcome, readPart(origin, part));
            }
        }
        return outcome;
    }

private:
    void readText(const Call &origin, const json::Value &message)
    {
        const json::Value &info = message["info"];
        json::Array parts;
        std::ranges::copy_if(
            message["parts"].items(), std::back_inserter(parts),
            [](const json::Value &part) { return !part["synthetic"].isTrue() && !part["ignored"].isTrue(); });
        if (info["role"] == "user")
            addPrompt(origin, parts, timeOfMilliseconds(info["time"]["created"]));
        else if (info["finish"] == "stop" && !info["summary"].isTrue())
            addText(origin, parts, timeOfMilliseconds(info["time"]["completed"]), true);
    }

    Result<> readPart(Call call, const json::Value &part)
    {
        const json::Value &state = part["state"];
        identifyOpenCodeTool(call, part["tool"].text(), m_servers);
        call.input = state["input"];
        call.callId = part["callID"].text();
        const ImportedCall::Match match = matchFor(call);
        TW_TRY(addCall(std::move(call), timeOfMilliseconds(state["time"]["start"]), match));
        if (std::optional<ToolReport> report = reportOfOpenCodeState(part["tool"].text(), state))
            addReport(std::string(part["callID"].text()), std::move(*report));
        return {};
    }

    Strings m_servers;
};

} // namespace

std::unique_ptr<HistoryReader> openCodeHistoryReader(const json::Value &firstRecord,
                                                     const HistoryContext &context)
{
    const bool fits =
        firstRecord["info"]["id"].text().starts_with("ses_") && firstRecord["messages"].isArray();
    return fits ? std::make_unique<OpenCodeReader>(context) : nullptr;
}

/// Its rows change in place, so the mark is the time of the latest change.
Result<> readOpenCodeParts(const std::string &path, std::int64_t &last,
                           const KnownAgent::RecordVisitor &visit)
{
    TW_ASSIGN(const std::unique_ptr<Database> database, Database::openReadOnly(path));
    TW_ASSIGN(const auto columns, database->integer("SELECT count(*) FROM pragma_table_info('part') WHERE "
                                                    "name IN ('session_id', 'time_updated', 'data')"));
    if (columns != 3)
        return invalid("an SQLite database, but not OpenCode's");
    TW_ASSIGN(const auto hasMessages, database->integer("SELECT count(*) FROM pragma_table_info('message')"));
    const std::string messages = hasMessages > 0 ? "message ON message.id = message_id"
                                                 : "(SELECT NULL AS time_updated, NULL AS data) AS message";
    // A text becomes the reply when its message ends, which changes only the message's row.
    return database->each(
        "SELECT max(part.time_updated, ifnull(message.time_updated, 0)) AS changed, session.id, parent_id, "
        "directory, CAST(part.data AS BLOB), message.data FROM part JOIN session ON session.id = "
        "part.session_id "
        "LEFT JOIN "
            + messages
            + " WHERE changed >= ? AND "
              "(instr(part.data, '\"callID\"') OR instr(part.data, '\"text\"')) ORDER BY part.rowid",
        {last}, [&](const SqlRow &row) {
            last = std::max(last, row.integer(0));
            const Result<json::Value> part = json::parseStored(row.text(4));
            if (!part)
                return visit(part);
            const json::Value message =
                json::Object{{"info", json::parseStored(row.text(5)).value_or(json::Value())},
                             {"parts", json::Array(1, *part)}};
            return visit(json::Object{
                {"info",
                 json::Object{{"id", row.text(1)}, {"parentID", row.text(2)}, {"directory", row.text(3)}}},
                {"messages", json::Array(1, message)}});
        });
}

} // namespace tw
