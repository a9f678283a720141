#pragma once

#include <toolwarden/error.h>

#include <chrono>
#include <cstdint>
#include <functional>
#include <optional>
#include <string_view>
#include <type_traits>
#include <vector>

namespace toolwarden {

/// Decides one agent's calls by the allowlists and policies of a Toolwarden store, and records them
/// there. A change to the rules applies from the next call.
///
/// Every member may be called from any thread. Copies share one connection.
class TOOLWARDEN_EXPORT StoreGuard {
public:
    /// `home` is the store's folder; empty means $TOOLWARDEN_HOME, else $XDG_DATA_HOME/toolwarden.
    explicit StoreGuard(const std::string &agent, const std::string &home = {});
    StoreGuard(const StoreGuard &) = default;
    StoreGuard &operator=(const StoreGuard &) = default;
    ~StoreGuard() = default;

    // Each gives a guard for calls with that property, on the same connection.

    /// Without this, the agent has the tags that it was given in the store.
    StoreGuard withCallerTags(const std::vector<std::string> &tags) const;
    StoreGuard withTarget(const std::string &target, const std::vector<std::string> &tags) const;
    StoreGuard withSession(const std::string &session) const;

    /// Decides and records a call, runs `tool()`, and records its exception or its result: text, a
    /// number or a bool. Throws ToolNotAllowedError instead of running a refused tool.
    template<class Tool>
    decltype(auto) run(std::string_view name, std::string_view argumentsJson, Tool &&tool) const
    {
        using Returned = std::invoke_result_t<Tool>;
        const Ticket ticket = admit(name, argumentsJson);
        try {
            if constexpr (std::is_void_v<Returned>) {
                std::invoke(std::forward<Tool>(tool));
                succeed(ticket, std::nullopt, false);
            } else {
                Returned result = std::invoke(std::forward<Tool>(tool));
                succeed(ticket, describe(result), std::is_arithmetic_v<std::decay_t<Returned>>);
                if constexpr (std::is_reference_v<Returned>)
                    return static_cast<Returned>(result);
                else
                    return result;
            }
        } catch (const std::exception &error) {
            fail(ticket, error.what());
            throw;
        } catch (...) {
            fail(ticket, "an exception that is not a std::exception");
            throw;
        }
    }

private:
    struct Ticket {
        std::int64_t entry; ///< 0 when the call could not be recorded.
        std::chrono::steady_clock::time_point start;
    };

    template<class T>
    static std::optional<std::string> describe([[maybe_unused]] const T &result)
    {
        if constexpr (std::is_same_v<T, bool>)
            return result ? "true" : "false";
        else if constexpr (std::is_floating_point_v<T>)
            return describeReal(static_cast<double>(result));
        else if constexpr (std::is_integral_v<T>)
            return std::to_string(result);
        else if constexpr (std::is_convertible_v<const T &, const char *>)
            return result ? std::optional<std::string>(result) : std::nullopt;
        else if constexpr (std::is_convertible_v<const T &, std::string_view>)
            return std::string(std::string_view(result));
        else
            return std::nullopt;
    }

    static std::string describeReal(double number);
    Ticket admit(std::string_view name, std::string_view argumentsJson) const;
    void succeed(const Ticket &ticket, const std::optional<std::string> &result, bool isJson) const;
    void fail(const Ticket &ticket, const char *error) const;

    struct State;
    explicit StoreGuard(std::shared_ptr<const State> state)
        : m_state(std::move(state))
    {
    }

    std::shared_ptr<const State> m_state;
};

/// Wraps `dispatch(name, argumentsJson, ...)` in StoreGuard::run.
template<class Dispatch>
auto guard(const StoreGuard &store, Dispatch dispatch)
{
    return [store, dispatch = std::make_shared<Dispatch>(std::move(dispatch))](
               const auto &name, const auto &argumentsJson, auto &&...rest) -> decltype(auto) {
        return store.run(name, argumentsJson, [&]() -> decltype(auto) {
            return std::invoke(*dispatch, name, argumentsJson, std::forward<decltype(rest)>(rest)...);
        });
    };
}

} // namespace toolwarden
