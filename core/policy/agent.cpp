#include "core/policy/agent.h"

#include "core/base/sha256.h"
#include "core/json/objectreader.h"

namespace tw {

AgentStatus Agent::status() const
{
    if (standing == Standing::Revoked)
        return AgentStatus::Revoked;
    if (pending)
        return AgentStatus::Pending;
    return standing == Standing::Rejected ? AgentStatus::Rejected : AgentStatus::Approved;
}

json::Object toJson(const Agent &agent)
{
    const auto orNull = [](const std::string &text) { return text.empty() ? json::Value() : text; };
    return {{"agent_id", agent.id},
            {"approved_tags", agent.approvedTags},
            {"proposed_tags", agent.proposedTags},
            {"status", nameOf(agent.status())},
            {"url", orNull(agent.url)},
            {"reasoners", agent.reasoners},
            {"skills", agent.skills},
            {"key_id", orNull(agent.keyHash.substr(0, 8))},
            {"registered_at", orNull(agent.registeredAt ? formatTimestamp(*agent.registeredAt) : "")}};
}

json::Object toStoredJson(const Agent &agent)
{
    return {{"agent_id", agent.id},
            {"approved_tags", agent.approvedTags},
            {"proposed_tags", agent.proposedTags},
            {"pending", agent.pending},
            {"standing", nameOf(agent.standing)},
            {"url", agent.url},
            {"reasoners", agent.reasoners},
            {"skills", agent.skills},
            {"key_hash", agent.keyHash},
            {"registered_at",
             agent.registeredAt ? json::Value(toMilliseconds(*agent.registeredAt)) : json::Value()}};
}

Result<Agent> agentFromStoredJson(const json::Value &object)
{
    Agent agent;
    std::optional<std::int64_t> registeredAt;
    json::ObjectReader reader(object);
    reader.require("agent_id", agent.id);
    reader.read("approved_tags", agent.approvedTags);
    reader.read("proposed_tags", agent.proposedTags);
    reader.read("pending", agent.pending);
    reader.read("standing", agent.standing);
    reader.read("url", agent.url);
    reader.read("reasoners", agent.reasoners);
    reader.read("skills", agent.skills);
    reader.read("key_hash", agent.keyHash);
    reader.read("registered_at", registeredAt);
    TW_TRY(reader.finish());
    if (registeredAt)
        agent.registeredAt = fromMilliseconds(*registeredAt);
    return agent;
}

std::string hashOfKey(std::string_view key)
{
    return toHex(Sha256().add(key).digest());
}

} // namespace tw
