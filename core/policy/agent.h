#pragma once

#include "core/base/enumnames.h"
#include "core/json/value.h"
#include "core/text/timestamp.h"

#include <functional>

namespace tw {

/// An agent that is rejected or revoked takes part in no call. Merely taking its tags away would also
/// free it from the deny policies that name them.
enum class Standing { Active, Rejected, Revoked };

template<>
struct EnumNames<Standing> {
    static constexpr std::array<std::string_view, 3> names{"active", "rejected", "revoked"};
};

enum class AgentStatus { Pending, Approved, Rejected, Revoked };

template<>
struct EnumNames<AgentStatus> {
    static constexpr std::array<std::string_view, 4> names{"pending", "approved", "rejected", "revoked"};
};

/// A named caller or target. Policies see only its approved tags.
struct Agent {
    std::string id;
    Strings approvedTags;
    Strings proposedTags;
    bool pending = false; ///< An admin has yet to answer its proposal.
    Standing standing = Standing::Active;
    std::string url;
    // The functions that it has registered. With none, any function is taken for a reasoner.
    Strings reasoners;
    Strings skills;
    std::string keyHash;
    std::optional<Timestamp> registeredAt;

    AgentStatus status() const;
    bool isBarred() const { return standing != Standing::Active; }

    bool operator==(const Agent &) const = default;
};

/// For people and the audit trail. It names the key by the start of its hash.
json::Object toJson(const Agent &agent);
json::Object toStoredJson(const Agent &agent);
Result<Agent> agentFromStoredJson(const json::Value &object);

/// 256 random bits as text, after a prefix by which redaction knows it.
std::string makeKey();
std::string hashOfKey(std::string_view key);

/// What an agent says of itself.
struct Registration {
    std::string id;
    std::string url;
    Strings tags;
    Strings reasoners;
    Strings skills;
};

/// One change to one agent. `apply` gets and gives nothing where there is no such agent.
struct AgentEdit {
    using Apply = std::function<Result<std::optional<Agent>>(std::optional<Agent>)>;

    std::string id;
    Apply apply;
    std::string verb; ///< For the audit trail, where add, update or remove would say too little.
    std::string reason;

    /// Adds the agent, or replaces what is given of it.
    static AgentEdit saving(const std::string &id, std::optional<Strings> tags,
                            std::optional<std::string> url = std::nullopt);
    /// Fails with Conflict if there is such an agent.
    static AgentEdit adding(const std::string &id, Strings tags, std::string url);
    /// Without tags, it grants those that were proposed.
    static AgentEdit approving(const std::string &id, std::optional<Strings> tags);
    static AgentEdit rejecting(const std::string &id, std::string reason);
    static AgentEdit revoking(const std::string &id, std::string reason);
    static AgentEdit rekeying(const std::string &id, std::string_view key);
    static AgentEdit removing(const std::string &id);
    /// With `trusted`, the tags count at once.
    static AgentEdit registering(Registration registration, bool trusted);

    /// The same edit, failing with Conflict unless the agent awaits an answer.
    AgentEdit onlyIfPending() &&;
};

} // namespace tw
