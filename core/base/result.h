#pragma once

#include <tl/expected.hpp>

#include <string>
#include <string_view>

namespace tw {

enum class ErrorCode {
    Invalid, ///< The input is wrong; `field` or the message says where.
    TooLarge,
    NotFound,
    Conflict, ///< Somebody else changed the same thing first.
    Storage, ///< A file or the database cannot be read or written.
    DiskFull,
    Damaged,
    Unreachable, ///< A server cannot be reached, or did not answer in time.
    Cancelled,
    Forbidden, ///< A key does not allow it.
};

struct Error {
    ErrorCode code = ErrorCode::Invalid;
    std::string message;
    std::string field; ///< The JSON field at fault, when the input has one.

    /// The same error, with the place where it happened in front.
    Error within(std::string_view place) const;
};

template<class T = void>
class [[nodiscard]] Result : public tl::expected<T, Error> {
public:
    using tl::expected<T, Error>::expected;

    /// Puts `place` in front of the message of a failure.
    Result within(std::string_view place) &&
    {
        if (!this->has_value())
            return tl::unexpected(this->error().within(place));
        return std::move(*this);
    }
};

/// Keeps the failure if there is none yet, so that work can go on after one.
inline void keepFirstFailure(Result<> &outcome, Result<> next)
{
    if (outcome)
        outcome = std::move(next);
}

tl::unexpected<Error> fail(Error error);
tl::unexpected<Error> fail(ErrorCode code, std::string message);
tl::unexpected<Error> invalid(std::string message);
/// The message is the field's name, a colon and the cause.
tl::unexpected<Error> invalidField(std::string_view field, std::string_view cause);
tl::unexpected<Error> cancelled();

} // namespace tw

#define TW_JOIN_TOKENS(a, b) a##b
#define TW_JOIN(a, b) TW_JOIN_TOKENS(a, b)

/// Returns from the enclosing function if the Result is a failure.
#define TW_TRY(...) TW_TRY_AS(TW_JOIN(result, __COUNTER__), __VA_ARGS__)
#define TW_TRY_AS(name, ...)                                                                                 \
    do {                                                                                                     \
        if (auto name = (__VA_ARGS__); !name)                                                                \
            return ::tw::fail(std::move(name.error()));                                                      \
    } while (false)

/// Like TW_TRY, and moves the value into `target`, which may be a declaration.
#define TW_ASSIGN(target, ...) TW_ASSIGN_AS(TW_JOIN(result, __COUNTER__), target, __VA_ARGS__)
#define TW_ASSIGN_AS(name, target, ...)                                                                      \
    auto name = (__VA_ARGS__);                                                                               \
    if (!name)                                                                                               \
        return ::tw::fail(std::move(name.error()));                                                          \
    target = std::move(*name)
