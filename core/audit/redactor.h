#pragma once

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
    void redact(json::Value &value) const;

private:
    void redactObject(json::Object &members) const;

    bool m_enabled;
    std::vector<std::shared_ptr<const re2::RE2>> m_userPatterns;
};

} // namespace tw
