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

    /// `origin` has the server as its target, the caller, and the folder where relative paths start.
    Mediator(Gate &gate, Call origin, Outlets outlets);

    void fromClient(std::string_view line);
    void fromServer(std::string_view line);
    /// Whether a line that is too long to judge may pass. If not, the client is told.
    bool admitsOverlong();
    void serverEnded(const std::string &cause);

    /// While there are calls that wait for a person, settleHeld() is due now and then.
    bool isHolding() const { return !m_held.empty(); }
    void settleHeld();

private:
    struct Pending {
        Call call;
        Admission admission;
        json::Value request;
        std::string line; ///< Only while it is held.
    };

    Call callTo(std::string_view tool) const;
    Pending admit(const json::Value &request, const std::optional<Error> &flaw);
    /// The refusal's text, or nothing if the call goes on.
    std::optional<std::string> conclude(const Pending &pending);
    void withdrawHeld(const std::function<bool(const Pending &)> &isMeant);
    void refuse(const json::Value &line, const std::string &text) const;
    /// Whether it hid any.
    /// Nothing if none is to be hidden.
    std::optional<json::Value> withoutHiddenTools(const json::Value &message);
    void record(EntryId entry, ToolReport report);

    Gate &m_gate;
    Call m_origin;
    const McpSource m_source;
    const Outlets m_outlets;
    CallTracker m_tracker;
    std::multiset<std::string> m_listRequests;
    std::vector<Pending> m_held;
    std::int64_t m_callCount = 0;
};

} // namespace tw::mcp
