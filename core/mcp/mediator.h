#pragma once

#include "core/mcp/calltracker.h"
#include "core/mcp/messages.h"
#include "core/mcp/toollist.h"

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

    /// Whether any call waits for a person.
    bool isHolding() const { return !m_held.empty(); }
    /// Takes up people's answers, and tells the client if its list of tools is out of date.
    void poll();
    /// The longest that poll() can wait. It is negative if there is nothing to look for.
    Milliseconds pollInterval() const;

private:
    struct Pending {
        Call call;
        Admission admission;
        json::Value request;
        std::int64_t revision = 0; ///< Of the rules that decided it.
        std::string line; ///< Only while it is held.
    };

    Call callOf(const json::Value &request) const;
    Pending admit(const json::Value &request, std::optional<Error> flaw);
    /// The refusal's text, or nothing if the call goes on.
    std::optional<std::string> conclude(const Pending &pending);
    void noteForwarded(const json::Value &message);
    void settleHeld();
    void withdrawHeld(const std::function<bool(const Pending &)> &isMeant);
    void refuse(const json::Value &line, const std::string &text) const;
    /// The server's message as the client is to get it; nothing if that is as it is.
    std::optional<json::Value> screen(const json::Value &message);
    bool admitsUnreadable(std::string_view line, const Error &cause);
    void announceChangedList() const;
    void record(EntryId entry, ToolReport report);

    Gate &m_gate;
    const McpSource m_source;
    const Outlets m_outlets;
    ToolList m_tools;
    CallTracker m_tracker;
    std::map<std::string, json::Value> m_awaitedDefinitions; ///< The requests for them, by id.
    bool m_hasHandshake = false;
    std::map<std::string, json::Value> m_listSubscriptions; ///< Their ids, by key.
    std::chrono::steady_clock::time_point m_listCheckedAt;
    std::vector<Pending> m_held;
    std::int64_t m_callCount = 0;
};

} // namespace tw::mcp
