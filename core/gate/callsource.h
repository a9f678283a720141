#pragma once

#include "core/audit/entry.h"

#include <variant>

namespace tw {

// The ways in. Each has its name in the trail, and what the gate must know of it.

/// A coding agent's hook. The outcome comes as an event of its own, to another process.
struct HookSource {
    static constexpr const char *name = hookSource;

    std::optional<Strings> firstTags; ///< For the caller, if it is not yet a known agent.
    std::optional<Timestamp> time; ///< Of the call, if the agent tells it.
    bool agentCanAsk = false; ///< The agent's own prompt is known to hold a call.
    Milliseconds timeout = Milliseconds::max(); ///< The longest that it can wait for a person.
};

struct McpSource {
    static constexpr const char *name = mcpSource;

    std::optional<Strings> firstTags; ///< As for a hook, if the client is a coding agent.
    bool hasChangedTool = false; ///< Its definition is not the pinned one.
};

/// The outcome comes as a request of its own, if it comes.
struct HttpSource {
    static constexpr const char *name = "http";
};

/// It never sees an allowed call run, so only refusals are recorded, and calls that a rule counts.
struct FilterSource {
    static constexpr const char *name = "filter";

    std::optional<std::string> allowlist; ///< It applies whether or not it is assigned to the caller.
};

/// A person has answered already. A no holds in any mode; a yes does not overrule a policy that denies.
struct SkillSource {
    static constexpr const char *name = "skill";

    bool isApproved = false;
    std::string answeredBy;
};

struct GatewaySource {
    static constexpr const char *name = "gateway";
};

struct ExecSource {
    static constexpr const char *name = "exec";
};

struct LibrarySource {
    static constexpr const char *name = "library";
};

using CallSource = std::variant<HookSource, McpSource, HttpSource, FilterSource, SkillSource, GatewaySource,
                                ExecSource, LibrarySource>;

inline const char *nameOfSource(const CallSource &source)
{
    return std::visit([](const auto &each) { return each.name; }, source);
}

inline bool callsChangedTool(const CallSource &source)
{
    const auto *proxy = std::get_if<McpSource>(&source);
    return proxy && proxy->hasChangedTool;
}

inline bool reportsOutcomeSeparately(const CallSource &source)
{
    return std::holds_alternative<HookSource>(source) || std::holds_alternative<HttpSource>(source);
}

} // namespace tw
