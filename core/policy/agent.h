#pragma once

#include "core/base/enumnames.h"
#include "core/base/timestamp.h"
#include "core/json/value.h"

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

std::string hashOfKey(std::string_view key);

} // namespace tw
