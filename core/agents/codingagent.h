#pragma once

#include "core/agents/knownagent.h"

namespace tw {

struct PermissionFormat;

/// What a hook tells its agent about a call that is about to run.
struct Verdict {
    enum class Type {
        NoObjection, ///< The agent goes on to its own permission prompt.
        Approve, ///< The agent may skip its prompt.
        Deny,
        Ask, ///< The agent must prompt. Only for one whose canAsk says so.
    };

    Type type = Type::NoObjection;
    std::string reason;
};

/// A plugin is a file of code that is all Toolwarden's.
enum class ConfigSyntax { Json, JsonWithComments, Yaml, Toml, Plugin };

enum class HookPhase { BeforeCall, AfterCall, SessionStart, Prompt, EndOfTurn, SessionEnd, Other };

constexpr bool isAboutCall(HookPhase phase)
{
    return phase == HookPhase::BeforeCall || phase == HookPhase::AfterCall;
}

/// One file that can hold an agent's hooks.
struct ConfigPlace {
    std::string path;
    ConfigSyntax syntax = ConfigSyntax::Json;
    json::Object header; ///< What it must have beside `hooks`. With any, `hooks` stays when empty.
    bool isManaged = false; ///< It is the system's, and holds for every user.
    bool isOurs = false; ///< It has Toolwarden's name, and goes once it holds nothing else.
};

/// One place that can hold an agent's MCP servers.
struct McpConfig {
    ConfigPlace place;
    Strings keys{"mcpServers"}; ///< Of the table that has them by name.
    std::string project; ///< The folder or profile that they are for; empty for any.
};

/// A hook as it stands in a config, for telling whether the agent will call it.
struct InstalledHook {
    const ConfigPlace &place;
    const json::Value &config;
    std::string command;
    std::size_t index = 0; ///< Of the entry before a call, in its event's list.
    const Strings &projects; ///< The folders whose own settings count.
};

/// An agent that Toolwarden can hook into.
class CodingAgent : public KnownAgent {
public:
    struct Hooking {
        ConfigPlace config; ///< In its folder.
        ConfigPlace managedConfig; ///< In the system's folder of settings. It may have none.
        std::string managedCatch; ///< How a user can still get round that one.
        std::vector<std::string_view> beforeEvents;
        std::vector<std::string_view> afterEvents;
        /// These bring the reply, and what the events after a call have not told is then taken from the
        /// history.
        std::vector<std::string_view> endOfTurnEvents;
        struct {
            std::string_view start;
            std::string_view prompt;
            std::string_view end;
        } sessionEvents;
        std::string_view replyField = "last_assistant_message";
        std::chrono::seconds longestWait{50}; ///< For a person, before the agent gives the hook up.
        json::Value answerAfterCall; ///< Null prints nothing.
        std::string stepLeftToUser; ///< What only the user can do to make the hook run.
        Strings settings; ///< Path patterns for the starter packs.
    };

    CodingAgent(Description description, Hooking hooking)
        : KnownAgent(std::move(description))
        , hook(std::move(hooking))
    {
    }

    const Hooking hook;

    std::string configFile() const { return folder() + '/' + hook.config.path; }
    /// The user's own, configFile() first.
    virtual std::vector<ConfigPlace> configPlaces() const;
    std::optional<ConfigPlace> managedPlace() const;

    // Its hook. A wrong word in an answer lets the tool run.

    /// The event with the common names for its fields, and one for itself.
    virtual json::Value normalized(const json::Value &event) const { return event; }
    virtual Call readCall(const json::Value &event) const = 0;
    virtual ToolReport readReport(const json::Value &event, const Call &call) const = 0;
    /// What to print, with exit status 0. Null prints nothing.
    virtual json::Value answer(const Verdict &verdict) const = 0;
    /// Whether its own prompt is known to hold this call.
    virtual bool canAsk(const json::Value & /*event*/) const { return false; }
    /// Whether it sent an event to the hook of another agent, whose config it also reads.
    virtual bool sentThrough(const CodingAgent & /*other*/, const json::Value & /*event*/) const
    {
        return false;
    }
    /// Another event in its own config that tells more of the same call. If that is hooked, this one is
    /// passed over.
    virtual std::string_view betterEventFor(const json::Value & /*event*/, bool /*wasSentThrough*/) const
    {
        return {};
    }
    /// Whether a call of this kind has no decision in the normal way of things, and so is no gap in coverage.
    virtual bool needsNoHook(const Entry & /*call*/) const { return false; }

    // Its config.

    /// The item of an event's list that runs `command`. For a plugin, the text of the file.
    virtual json::Value configEntry(const std::string &command, HookPhase phase) const = 0;
    /// Why it will not call the hook, then a colon and how to mend that. Empty if it will.
    virtual std::string whyHookIsOff(const InstalledHook &) const { return {}; }
    /// The user's own first.
    virtual std::vector<McpConfig> mcpConfigs() const = 0;
    /// Null if its own permission rules cannot be imported.
    virtual const PermissionFormat *permissionFormat() const { return nullptr; }
};

std::span<const CodingAgent *const> codingAgents();
/// Ignores case. The error lists the names there are.
Result<const CodingAgent *> findCodingAgent(std::string_view id);
std::string codingAgentIds(std::string_view separator);

} // namespace tw
