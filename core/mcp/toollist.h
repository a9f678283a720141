#pragma once

#include "core/gate/gate.h"
#include "core/mcp/pins.h"

#include <map>

namespace tw::mcp {

/// What the client is told of the server's tools and instructions: without the tools that could never run,
/// and, while anything is enforced, with the pinned text in place of one that has changed.
class ToolList {
public:
    /// `origin` is as for the Mediator.
    ToolList(Gate &gate, Call origin)
        : m_gate(gate)
        , m_origin(std::move(origin))
    {
    }

    Call callTo(std::string_view tool) const;

    // Each takes an answer's `result`, and gives it as the client is to get it.
    Result<json::Value> screenPage(const json::Value &result);
    /// For `initialize` and `server/discover`.
    Result<json::Value> screenInstructions(const json::Value &result);

    /// Whether the tool's definition is not the pinned one.
    Result<bool> hasChanged(const std::string &tool);

    bool isEmpty() const { return m_tools.empty(); }
    /// Whether the client would now be shown something else than it was. True once for each such change.
    bool hasBecomeStale();

private:
    enum class Shown { AsOffered, AsPinned, Hidden };

    struct Tool {
        json::Value definition; ///< As the server has it.
        bool differs = false;
        Shown shown = Shown::AsOffered;
    };

    Result<std::vector<std::optional<json::Value>>> compare(std::span<const Offer> offers);
    Shown howToShow(const Decider &decider, const std::string &name, bool differs) const;

    Gate &m_gate;
    const Call m_origin;
    std::map<std::string, Tool> m_tools;
};

} // namespace tw::mcp
