#pragma once

#include "core/json/codec.h"
#include "core/policy/rules.h"

namespace tw {

template<>
struct json::Codec<Policy> {
    static Value encode(const Policy &policy) { return toJson(policy); }
    static Result<Policy> decode(const Value &json) { return policyFromStoredJson(json); }
};

template<>
struct json::Codec<Allowlist> {
    static Value encode(const Allowlist &allowlist) { return toJson(allowlist); }
    static Result<Allowlist> decode(const Value &json) { return allowlistFromJson(json); }
};

template<>
struct json::Codec<Agent> {
    static Value encode(const Agent &agent) { return toStoredJson(agent); }
    static Result<Agent> decode(const Value &json) { return agentFromStoredJson(json); }
};

template<>
struct json::Codec<Settings> {
    static Value encode(const Settings &settings) { return toJson(settings); }
    static Result<Settings> decode(const Value &json) { return withValues({}, json); }
};

} // namespace tw
