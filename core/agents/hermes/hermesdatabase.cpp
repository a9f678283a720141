#include "core/agents/hermes/hermes.h"

#include "core/json/parse.h"
#include "core/store/sql/database.h"

#include <map>

namespace tw {
namespace {

/// From a subagent's session to the one that started it. A parent alone may only mean compaction.
std::map<std::string, std::string> hermesDelegations(Database &database)
{
    std::map<std::string, std::string> parents;
    // Older databases lack these columns, and then no call is taken for a subagent's.
    std::ignore =
        database.forEach("SELECT id, parent_session_id FROM sessions WHERE parent_session_id IS NOT NULL "
                         "AND (source = 'subagent' OR instr(model_config, '\"_delegate_from\"'))",
                         {}, [&](const SqlRow &row) { parents.emplace(row.text(0), row.text(1)); });
    return parents;
}

} // namespace

Result<> readHermesMessages(const std::string &path, std::int64_t &last,
                            const CodingAgent::RecordVisitor &visit)
{
    TW_ASSIGN(const std::unique_ptr<Database> database, Database::openReadOnly(path));
    TW_ASSIGN(const auto columns,
              database->integer("SELECT count(*) FROM pragma_table_info('messages') "
                                "WHERE name IN ('session_id', 'tool_calls', 'tool_call_id')"));
    if (columns != 3)
        return invalid("an SQLite database, but not Hermes's state.db");

    const auto parents = hermesDelegations(*database);
    return database->each(
        "SELECT rowid, session_id, role, content, tool_calls, tool_call_id, CAST(timestamp * 1000 AS "
        "INTEGER) "
        "FROM messages WHERE rowid > ? ORDER BY "
        "rowid",
        {last}, [&](const SqlRow &row) {
            last = row.integer(0);
            const json::Value calls = json::parseStored(row.text(4)).value_or(row.text(4));
            if (!trimmed(calls.text()).empty())
                return visit(invalid("tool_calls is not a JSON list"));
            const auto parent = parents.find(row.text(1));
            return visit(json::Object{{"platform", "hermes"},
                                      {"session_id", parent == parents.end() ? row.text(1) : parent->second},
                                      {"subagent", parent == parents.end() ? "" : parent->first},
                                      {"role", row.text(2)},
                                      {"content", row.text(3)},
                                      {"tool_calls", calls},
                                      {"tool_call_id", row.text(5)},
                                      {"timestamp", row.integer(6)}});
        });
}

} // namespace tw
