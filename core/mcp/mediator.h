#pragma once

#include "core/gate/gate.h"
#include "core/mcp/calltracker.h"
#include "core/mcp/messages.h"

#include <set>

namespace tw::mcp {

/// What the proxy does with each line, apart from moving bytes. Lines keep their line ends.
class Mediator {
public:
    struct Outlets {
        std::function<void(std::string_view)> toServer;
        std::function<void(std::string_view)> toClient;
        std::function<void(const Error &)> warn;
    };

    Mediator(Gate &gate, std::string server, std::string agent, Outlets outlets);

    void fromClient(std::string_view line);
    void fromServer(std::string_view line);
    /// Whether a line that is too long to judge may pass. If not, the client is told.
    bool admitsOverlong();
    void serverEnded(const std::string &cause) { m_tracker.endAll(cause); }

private:
    Call callTo(std::string_view tool) const;
    /// The refusal's text, or nothing if the call may go on.
    std::optional<std::string> admit(const json::Value &request, const std::optional<Error> &flaw);
    void refuse(const json::Value &line, const std::string &text) const;
    /// Whether it hid any.
    bool hideTools(json::Value &message);
    void record(EntryId entry, ToolReport report);

    Gate &m_gate;
    const std::string m_server;
    const std::string m_agent;
    const std::string m_session;
    const Outlets m_outlets;
    CallTracker m_tracker;
    std::multiset<std::string> m_listRequests;
    std::int64_t m_callCount = 0;
};

} // namespace tw::mcp
