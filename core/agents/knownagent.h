#pragma once

#include "core/agents/histories/historyformat.h"
#include "core/policy/toolkinds.h"

namespace tw {

/// How an agent that keeps its sessions as plain message logs names its tools and reports their results.
struct MessageDialect {
    std::function<void(Call &, std::string_view name)> identify;
    ToolReport (*readResult)(const json::Value &content);
};

/// An agent whose history can be read. Each is a folder beside this file, and a line in agentlist.cpp.
/// One that has a hook too is a CodingAgent.
class KnownAgent {
public:
    struct Tool {
        const char *kind;
        std::vector<std::string_view> names; ///< With `*` for anything. No name has two kinds among agents.
    };

    struct Description {
        std::string id;
        std::string title;
        const char *folderVariable = nullptr; ///< Moves its folder from ~/.ID.
        Strings histories; ///< In its folder.
        Strings notHistories; ///< Other JSON among those, as patterns for whole paths.
        std::vector<Tool> tools;
        std::pair<std::string_view, std::string_view>
            skillTool; ///< It loads a skill, named by this argument.
        Strings subagentTools; ///< They start a subagent.
        Strings notTyped; ///< The starts of what the agent itself sends as if from the person.
        std::string typedTag; ///< If a message has this element, only what is in it was typed.
    };

    explicit KnownAgent(Description description)
        : about(std::move(description))
    {
    }
    virtual ~KnownAgent() = default;

    const Description about;

    virtual std::string folder() const;
    /// Also those that do not exist.
    virtual Strings historyPaths() const;

    /// Whether a file among its histories is known to be none.
    virtual bool isOtherFile(std::string_view path) const;

    /// What the person typed of one block of a user's message; empty if none of it.
    virtual std::string typedPartOf(std::string_view text) const;

    // Each gives nothing for a history that is not its own.

    virtual std::unique_ptr<HistoryReader> historyReader(const json::Value & /*firstRecord*/,
                                                         const HistoryContext &) const
    {
        return nullptr;
    }
    virtual std::optional<MessageDialect> messageDialectOf(const json::Value & /*record*/) const
    {
        return std::nullopt;
    }
    /// Visits the records of an SQLite file that come after the mark `last`, and moves `last` on.
    using RecordVisitor = std::function<Result<>(Result<json::Value>)>;
    virtual std::optional<Result<>> readDatabase(const std::string & /*path*/, std::int64_t & /*last*/,
                                                 const RecordVisitor &) const
    {
        return std::nullopt;
    }
};

/// In the order in which they are asked whose a history is: one with a loose format comes late.
std::span<const KnownAgent *const> knownAgents();
/// Null if there is none.
const KnownAgent *findKnownAgent(std::string_view id);

/// The tags that its first call gives it.
inline Strings tagsOfCodingAgent(const std::string &id)
{
    return {id, "coding-agent"};
}

/// The history paths of all agents, and those of them that exist.
Strings allHistoryPaths(std::span<const KnownAgent *const> agents = knownAgents());
Strings foundHistoryPaths(std::span<const KnownAgent *const> agents = knownAgents());

} // namespace tw
