#pragma once

#include "core/base/sha256.h"
#include "core/policy/agent.h"

#include <functional>

namespace tw {

/// 256 random bits as text, after a prefix by which redaction knows it.
std::string makeKey();
std::string keyOf(const Digest &bits);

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
    std::optional<std::string> by; ///< Who made it, if not an admin.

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
