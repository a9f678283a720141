#pragma once

#include "core/audit/entry.h"
#include "core/http/message.h"
#include "core/platform/clock.h"

#include <deque>
#include <map>

namespace tw::service {

/// The policy and the reason go only to the audit trail.
constexpr const char *accessDenied = "Access denied by policy";

/// How a call through the gateway ended.
struct Ending {
    std::optional<JsonText> result;
    OptionalText error; ///< Set if it failed.
    /// For a caller that is waiting. AgentField answers 200 to a failure that came by callback.
    int httpStatus = 200;
    std::string category;
    Timestamp time = now();

    static Ending ofAnswer(const Result<http::Response> &answer);
    /// Nothing for a status that only reports progress.
    static Result<std::optional<Ending>> ofCallback(const json::Value &body);
};

/// A call through the gateway, in AgentField's terms. For a failure, the result is its `error_details`.
struct Execution {
    std::string id;
    std::string runId;
    std::string caller;
    std::string target;
    std::string function;
    std::string type; ///< "reasoner" or "skill"
    std::optional<EntryId> entry;
    Timestamp startedAt = now();
    std::optional<Ending> ending;
    bool isHeld = false; ///< It waits for a person.
    bool fromTrail = false;

    static std::string idOf(EntryId entry);
    static std::optional<EntryId> entryOf(std::string_view id);
    /// What the audit trail knows of one that is no longer in memory.
    static Execution ofEntry(const Entry &entry);

    http::Response queuedResponse() const;
    http::Response finalResponse() const;
    http::Response statusResponse() const;
};

/// The latest finished executions, whose results, unlike the audit trail's, are neither redacted nor cut.
class RecentExecutions {
public:
    void add(Execution execution);
    const Execution *find(const std::string &id) const;

private:
    std::map<std::string, Execution> m_byId;
    std::deque<std::string> m_oldestFirst;
    std::size_t m_bytes = 0;
};

} // namespace tw::service
