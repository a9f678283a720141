#pragma once

#include "core/audit/secrets/secrets.h"
#include "core/policy/settings.h"

#include <memory>

namespace re2 {
class RE2;
}

namespace tw {

/// Removes secrets, by the name that they are stored under and by their shape. Redacting twice gives
/// the same as once. Safe to share between threads.
class Redactor {
public:
    explicit Redactor(const Settings &settings);

    void redact(std::string &text) const;
    json::Value redacted(const json::Value &value) const;

private:
    // Each gives nothing if it finds no secret.
    std::optional<std::string> redactText(std::string_view text, Syntax syntax) const;
    std::optional<json::Value> redactValue(const json::Value &value, Syntax syntax) const;
    std::optional<json::Value> redactList(const json::Value &list, Syntax syntax) const;
    std::optional<json::Value> redactObject(const json::Value &object) const;

    bool m_enabled;
    std::vector<std::shared_ptr<const re2::RE2>> m_userPatterns;
};

} // namespace tw
