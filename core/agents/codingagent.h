#pragma once

#include "core/agents/histories/historyformat.h"
#include "core/policy/toolkinds.h"

namespace tw {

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

enum class ConfigSyntax { Json, JsonWithComments, Yaml };

/// How an agent that keeps its sessions as plain message logs names its tools and reports their results.
struct MessageDialect {
    std::function<void(Call &, std::string_view name)> identify;
    ToolReport (*readResult)(const json::Value &content);
};

/// All that is known of one coding agent. Each is a folder beside this file, and a line in agentlist.cpp.
class CodingAgent {
public:
    struct Tool {
        const char *kind;
        std::vector<std::string_view> names; ///< With `*` for anything. No name has two kinds among agents.
    };

    struct Description {
        std::string id;
        std::string title;
        const char *folderVariable = nullptr; ///< Moves its folder from ~/.ID.
        std::string configName; ///< In its folder, as the histories are.
        ConfigSyntax configSyntax = ConfigSyntax::Json;
        json::Object
            configHeader; ///< What its config must have beside `hooks`. With any, `hooks` stays when empty.
        Strings histories;
        Strings notHistories; ///< Other JSON among those, as patterns for "folder/name".
        std::vector<Tool> tools;
        std::pair<std::string_view, std::string_view>
            skillTool; ///< It loads a skill, named by this argument.
        std::string_view beforeEvent;
        std::vector<std::string_view> afterEvents;
        json::Value answerAfterCall; ///< Null prints nothing.
        std::string stepLeftToUser; ///< What only the user can do to make the hook run.
        Strings hookSettings; ///< Path patterns for the starter packs.
    };

    explicit CodingAgent(Description description)
        : about(std::move(description))
    {
    }
    virtual ~CodingAgent() = default;

    const Description about;

    virtual std::string folder() const;
    std::string configFile() const { return folder() + '/' + about.configName; }
    /// Also those that do not exist.
    Strings historyPaths() const;

    // Its hook. A wrong word in an answer lets the tool run.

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

    // Its config.

    /// The item of an event's list that runs `command`.
    virtual json::Value configEntry(const std::string &command, bool isBefore) const = 0;
    virtual bool switchesHookOff(const json::Value & /*config*/) const { return false; }

    // Its history. Each gives nothing for one that is not its own.

    virtual std::unique_ptr<HistoryReader> historyReader(const json::Value & /*firstRecord*/,
                                                         const HistoryContext &) const
    {
        return nullptr;
    }
    virtual std::optional<MessageDialect> messageDialectOf(const json::Value & /*record*/) const
    {
        return std::nullopt;
    }
    /// Visits the records of an SQLite file that come after the row `last`, and moves `last` on.
    using RecordVisitor = std::function<Result<>(Result<json::Value>)>;
    virtual std::optional<Result<>> readDatabase(const std::string & /*path*/, std::int64_t & /*last*/,
                                                 const RecordVisitor &) const
    {
        return std::nullopt;
    }
};

std::span<const CodingAgent *const> codingAgents();
/// Ignores case. The error lists the names there are.
Result<const CodingAgent *> findCodingAgent(std::string_view id);
std::string codingAgentIds(std::string_view separator);

/// The tags that its first call gives it.
inline Strings tagsOfCodingAgent(const std::string &id)
{
    return {id, "coding-agent"};
}

/// The history paths of all agents, and those of them that exist.
Strings allHistoryPaths();
Strings foundHistoryPaths();

} // namespace tw
