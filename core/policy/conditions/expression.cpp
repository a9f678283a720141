#include "core/policy/conditions/expression.h"

#include <re2/re2.h>

namespace tw {
namespace {

/// The offset of the `]` that ends the class which opens at `at`.
std::size_t endOfClass(std::string_view pattern, std::size_t at)
{
    at += pattern.substr(at).starts_with("[^") ? 2 : 1;
    for (const std::size_t first = at; at < pattern.size() && (pattern[at] != ']' || at == first); ++at)
        at += pattern[at] == '\\' ? 1 : 0;
    return at;
}

/// The longest run of plain characters outside any group; empty wherever the syntax leaves a doubt.
std::string requiredTextOf(std::string_view pattern)
{
    for (const std::string_view syntax : {"[:", "\\Q"}) {
        if (pattern.find(syntax) != std::string_view::npos)
            return {};
    }
    std::string_view longest;
    int depth = 0;
    for (std::size_t at = 0, start = 0; at <= pattern.size(); ++at) {
        const char c = at < pattern.size() ? pattern[at] : '$';
        if (std::string_view("\\[](){}|?*+.^$").find(c) == std::string_view::npos && c > 0)
            continue;
        const std::string_view rest = pattern.substr(at);
        // Flags change what a letter matches, and an escape such as \x41 runs on.
        if ((c == '|' && depth == 0) || (rest.starts_with("(?") && !rest.starts_with("(?:"))
            || (c == '\\' && rest.substr(1, 1).find_first_of("xpP01234567") == 0))
            return {};
        const std::size_t optional = at > start && (c == '?' || c == '*' || c == '{' || c == '+') ? 1 : 0;
        if (depth == 0 && at - start - optional > longest.size())
            longest = pattern.substr(start, at - start - optional);
        depth += c == '(' ? 1 : c == ')' ? -1 : 0;
        if (c == '\\')
            ++at;
        else if (c == '[')
            at = endOfClass(pattern, at);
        else if (c == '{')
            at = std::min(pattern.find_first_not_of("0123456789,", at + 1), pattern.size()) - 1;
        start = at + 1;
    }
    return std::string(longest);
}

} // namespace

Expression::Expression(std::string pattern)
    : m_pattern(std::move(pattern))
    , m_requiredText(requiredTextOf(m_pattern))
{
}

Expression::~Expression() = default;

std::optional<bool> Expression::matches(std::string_view text) const
{
    if (text.find(m_requiredText) == std::string_view::npos)
        return false;
    return compiled().ok() ? std::optional(RE2::FullMatch({text.data(), text.size()}, compiled()))
                           : std::nullopt;
}

const RE2 &Expression::compiled() const
{
    std::call_once(m_isCompiled, [this] {
        RE2::Options options(RE2::Quiet);
        options.set_dot_nl(true);
        m_compiled = std::make_unique<const RE2>(m_pattern, options);
    });
    return *m_compiled;
}

} // namespace tw
