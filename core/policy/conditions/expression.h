#pragma once

#include <memory>
#include <mutex>
#include <optional>
#include <string>

namespace re2 {
class RE2;
}

namespace tw {

/// A condition's RE2 expression, which must match a whole text. Safe to share between threads.
///
/// Compiling one takes longer than all else that a hook does with a policy. So that waits until a text comes
/// that has the letters which every match must have.
class Expression {
public:
    explicit Expression(std::string pattern);
    ~Expression();

    /// Nothing if the pattern is not valid.
    std::optional<bool> matches(std::string_view text) const;
    /// It may not be ok().
    const re2::RE2 &compiled() const;

private:
    std::string m_pattern;
    std::string m_requiredText;
    mutable std::once_flag m_isCompiled;
    mutable std::unique_ptr<const re2::RE2> m_compiled;
};

} // namespace tw
