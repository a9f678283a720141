#pragma once

#include "core/policy/policy.h"

namespace tw {

constexpr std::string_view defaultDenyMessage = "Tool '{name}' is not in the allowed list";

/// A named set of exact, case-sensitive tool names, and the callers who are held to it.
struct Allowlist {
    using Id = AllowlistId;
    static constexpr const char *noun = "allowlist";

    std::string name;
    Strings tools; ///< "tool", or "server/tool" for one MCP server only.
    std::string denyMessage{defaultDenyMessage};
    Strings agents;
    Strings callerTags;

    bool isAssigned() const { return !agents.empty() || !callerTags.empty(); }

    bool operator==(const Allowlist &) const = default;
};

using StoredAllowlist = Stored<Allowlist>;

/// The message with each `{name}` replaced.
std::string fillDenyMessage(std::string_view message, std::string_view tool);

std::vector<Error> problemsOf(const Allowlist &allowlist);
Result<Allowlist> allowlistFromJson(const json::Value &object);
json::Object toJson(const Allowlist &allowlist);

} // namespace tw
