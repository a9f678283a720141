#pragma once

#include <cstdint>

namespace tw {

/// Ids have types of their own so that none passes for another, or for a row number. Zero is "none yet".
/// They are `long long` because Qt cannot put an enum of `long` in a signal.
enum class PolicyId : long long {};
enum class AllowlistId : long long {};
enum class EntryId : long long {};

/// The position of a record in the hash chain, from 1.
using RecordNumber = std::int64_t;

template<class Id>
constexpr std::int64_t number(Id id)
{
    return static_cast<std::int64_t>(id);
}

} // namespace tw
