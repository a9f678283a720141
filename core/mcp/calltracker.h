#pragma once

#include "core/audit/outcome.h"
#include "core/mcp/messages.h"
#include "core/platform/clock.h"

#include <list>

namespace tw::mcp {

/// Pairs the calls that went to the server with what comes back, however many messages that takes.
class CallTracker {
public:
    using Ended = std::function<void(EntryId, ToolReport)>;

    explicit CallTracker(Ended ended)
        : m_ended(std::move(ended))
    {
    }

    struct Admitted {
        EntryId entry{};
        std::string callId;
        std::int64_t revision = 0; ///< Of the rules that let it through.
    };

    /// If the call repeats one that was answered with input_required, takes that one, and gives the call
    /// its arguments in their first order, so that both are one row.
    std::optional<Admitted> takeResumed(Call &call);

    void begin(const json::Value &request, const Call &call, Admitted admitted);
    /// For each other message from the client, and each from the server.
    void noteClientMessage(const json::Value &message);
    void noteServerMessage(const json::Value &message);
    void endAll(const std::string &cause);

    /// Whether an answer with this id would be a call's.
    bool awaits(const json::Value &id) { return find(&Open::awaitedId, keyOfId(id)) != m_calls.end(); }

private:
    struct Open {
        Admitted admitted;
        std::string function;
        json::Value input;
        std::chrono::steady_clock::time_point start = std::chrono::steady_clock::now();
        std::string awaitedId; ///< Of the request whose answer is its result; empty while there is none.
        std::string taskId;
    };
    using Position = std::list<Open>::iterator;

    Position find(std::string Open::*member, std::string_view value);
    void readAnswer(Position call, const json::Value &message);
    void readTaskStatus(const json::Value &task);
    void readLateAnswer(const json::Value &message);
    void end(Position call, ToolReport report);
    /// Ends it without a result, which may yet come.
    void abandon(Position call, std::string cause);

    Ended m_ended;
    std::list<Open> m_calls;
    std::list<Open> m_abandoned; ///< The latest first.
};

} // namespace tw::mcp
