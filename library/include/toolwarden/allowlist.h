#pragma once

#include <toolwarden/error.h>

#include <functional>
#include <string_view>
#include <vector>

namespace toolwarden {

enum class OnDenied { Throw, ReturnFalse };

/// A set of exact, case-sensitive tool names, in memory. An empty set allows nothing.
///
/// Every member may be called from any thread. Copies share one set.
class TOOLWARDEN_EXPORT Allowlist {
public:
    /// `{name}` in the message stands for the tool. An empty message means the default,
    /// "Tool '{name}' is not in the allowed list".
    explicit Allowlist(const std::vector<std::string> &tools, OnDenied onDenied = OnDenied::Throw,
                       const std::string &denyMessage = {});
    Allowlist(const Allowlist &) = default;
    Allowlist &operator=(const Allowlist &) = default;
    ~Allowlist() = default;

    /// Only asks; nothing is noted.
    bool isAllowed(std::string_view name) const;
    /// Notes a refusal, then throws ToolNotAllowedError or returns false, as configured.
    bool check(std::string_view name);
    /// Like check(), but always throws on a refusal.
    void require(std::string_view name);

    /// Checks each tool call in a JSON array of Anthropic, OpenAI or Gemini blocks. A call without one
    /// readable name is refused. Throws std::invalid_argument if the text is not a JSON array.
    bool checkCalls(std::string_view json);
    /// The allowed tool calls of such an array, unchanged and in order, as a JSON array.
    std::string filterCalls(std::string_view json);

    void add(const std::string &name);
    void remove(std::string_view name);

    /// Each name that was refused, once, in order of first refusal. It stops growing at 10,000.
    std::vector<std::string> deniedNames() const;
    void resetDenied();

private:
    struct State;
    std::shared_ptr<State> m_state;
};

/// Wraps `dispatch(name, ...)`, which then never sees a refused name: the wrapper throws
/// ToolNotAllowedError instead. Later changes to the allowlist apply.
template<class Dispatch>
auto guard(const Allowlist &allowlist, Dispatch dispatch)
{
    return [allowlist, dispatch = std::make_shared<Dispatch>(std::move(dispatch))](
               auto &&name, auto &&...arguments) -> decltype(auto) {
        Allowlist(allowlist).require(name);
        return std::invoke(*dispatch, std::forward<decltype(name)>(name),
                           std::forward<decltype(arguments)>(arguments)...);
    };
}

} // namespace toolwarden
