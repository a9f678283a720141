#pragma once

#include "core/audit/outcome.h"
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

    /// If the call repeats one that was answered with input_required, takes that one's call id.
    std::optional<std::string> takeResumed(const Call &call);

    void begin(const json::Value &request, const Call &call, EntryId entry);
    /// For each other message from the client, and each from the server.
    void noteClientMessage(const json::Value &message);
    void noteServerMessage(const json::Value &message);
    void endAll(const std::string &cause);

    bool isIdle() const { return m_calls.empty(); }

private:
    struct Open {
        EntryId entry{};
        std::string callId;
        std::size_t content = 0; ///< A hash of its tool and arguments.
        std::chrono::steady_clock::time_point start = std::chrono::steady_clock::now();
        std::string awaitedId; ///< Of the request whose answer is its result; empty while there is none.
        std::string taskId;
    };
    using Position = std::list<Open>::iterator;

    Position find(std::string Open::*member, std::string_view value);
    void readAnswer(Position call, const json::Value &message);
    void readTaskStatus(const json::Value &task);
    void end(Position call, ToolReport report);

    Ended m_ended;
    std::list<Open> m_calls;
};

} // namespace tw::mcp
