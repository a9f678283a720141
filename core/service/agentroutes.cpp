#include "core/json/objectreader.h"
#include "core/policy/patternindex.h"
#include "core/service/routes.h"

#include <set>

namespace tw::service {
namespace {

json::Object agentRow(const Agent &agent, const LastSeen::Times &seen)
{
    const auto lastSeen = seen.find(agent.id);
    const std::string_view lifecycle = lifecycleOf(agent, lastSeen != seen.end());
    json::Object row = toJson(agent);
    std::ranges::find(row, "status", &json::Member::key)->key = "approval";
    row.insert(row.end(),
               {{"status", lifecycle},
                {"lifecycle_status", lifecycle},
                {"last_seen", lastSeen == seen.end() ? json::Value() : formatTimestamp(lastSeen->second)}});
    return row;
}

Dispatcher::AdminAnswer listingAgents(bool (*isListed)(const Agent &))
{
    return [isListed](Backend &backend, const Exchange &) -> Result<http::Response> {
        TW_ASSIGN(const Rules rules, backend.rules().load());
        TW_ASSIGN(const LastSeen::Times seen, backend.rules().lastSeen());
        json::Array rows;
        for (const Agent &agent : rules.agents) {
            if (isListed(agent))
                rows.emplace_back(agentRow(agent, seen));
        }
        return http::jsonResponse(200, json::Object{{"agents", rows}, {"total", std::int64_t(rows.size())}});
    };
}

Result<http::Response> listTags(Backend &backend, const Exchange &)
{
    TW_ASSIGN(const Rules rules, backend.rules().load());
    std::set<std::string> tags;
    for (const Agent &agent : rules.agents) {
        for (const Strings *list : {&agent.approvedTags, &agent.proposedTags})
            std::ranges::transform(*list, std::inserter(tags, tags.end()), normalizedName);
    }
    return http::jsonResponse(
        200, json::Object{{"tags", Strings(tags.begin(), tags.end())}, {"total", std::int64_t(tags.size())}});
}

/// Policies see one list of tags for an agent, so those granted to its parts join that list.
void readPartTags(json::ObjectReader &reader, std::string_view field, Strings &tags)
{
    const json::Value &parts = reader.take(field);
    json::ObjectReader partReader(parts);
    for (const json::Member &part : parts.members()) {
        Strings own;
        partReader.read(part.key, own);
        tags.insert(tags.end(), own.begin(), own.end());
    }
    if (const Result<> read = partReader.finishIgnoringUnknown(); !read && !parts.isNull())
        reader.refuse(field, read.error().message);
}

Result<http::Response> approveTags(Backend &backend, const Exchange &exchange)
{
    TW_ASSIGN(const json::Value body, exchange.json());
    Strings tags;
    std::string reason;
    json::ObjectReader reader(body);
    reader.require("approved_tags", tags);
    for (const std::string_view field : {"skill_tags", "reasoner_tags", "session_tags"})
        readPartTags(reader, field, tags);
    reader.read("reason", reason);
    TW_TRY(reader.finish());

    AgentEdit edit = AgentEdit::approving(exchange.parameter, tags).onlyIfPending();
    edit.reason = reason;
    TW_ASSIGN(const std::optional<Agent> agent, backend.rules().editAgent(edit));
    return http::jsonResponse(200, json::Object{{"success", true},
                                                {"message", "Agent tags approved"},
                                                {"agent_id", agent->id},
                                                {"approved_tags", agent->approvedTags}});
}

Dispatcher::AdminAnswer withdrawingTags(AgentEdit (*makeEdit)(const std::string &, std::string),
                                        const char *message)
{
    return [makeEdit, message](Backend &backend, const Exchange &exchange) -> Result<http::Response> {
        TW_ASSIGN(const json::Value body, exchange.json());
        std::string reason;
        json::ObjectReader reader(body);
        reader.read("reason", reason);
        TW_TRY(reader.finish());
        TW_TRY(backend.rules().editAgent(makeEdit(exchange.parameter, reason)));
        return http::jsonResponse(
            200, json::Object{{"success", true}, {"message", message}, {"agent_id", exchange.parameter}});
    };
}

} // namespace

std::string_view lifecycleOf(const Agent &agent, bool hasBeenSeen)
{
    if (agent.pending)
        return "pending_approval";
    return agent.isBarred() ? "offline" : hasBeenSeen ? "ready" : "starting";
}

void addAgentRoutes(Routes &routes, Dispatcher &dispatcher)
{
    const auto get = [&](const std::string &path, Dispatcher::AdminAnswer answer) {
        routes.push_back({"GET", "/api/v1/admin" + path, Access::Admin, dispatcher.editing(std::move(answer)),
                          "list_failed"});
    };
    get("/tags", listTags);
    get("/agents", listingAgents([](const Agent &) { return true; }));
    get("/agents/pending", listingAgents([](const Agent &agent) { return agent.pending; }));
    get("/agents/approved",
        listingAgents([](const Agent &agent) { return !agent.pending && !agent.approvedTags.empty(); }));

    const auto post = [&](const std::string &verb, Dispatcher::AdminAnswer answer, const char *failure,
                          const char *conflict) {
        routes.push_back({"POST", "/api/v1/admin/agents/{id}/" + verb, Access::Admin,
                          dispatcher.editing(std::move(answer)), failure, conflict});
    };
    const auto rejectingPending = [](const std::string &id, std::string reason) {
        return AgentEdit::rejecting(id, std::move(reason)).onlyIfPending();
    };
    post("approve-tags", approveTags, "approval_failed", "not_pending_approval");
    post("reject-tags", withdrawingTags(rejectingPending, "Agent tags rejected"), "rejection_failed",
         "not_pending_approval");
    post("revoke-tags", withdrawingTags(AgentEdit::revoking, "Agent tags revoked"), "revocation_failed",
         "already_revoked");
}

} // namespace tw::service
