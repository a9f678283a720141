#pragma once

#include <cstdint>

namespace tw {

/// Ids have types of their own so that none passes for another, or for a row number. Zero is "none yet".
enum class PolicyId : std::int64_t {};
enum class AllowlistId : std::int64_t {};
enum class EntryId : std::int64_t {};

/// The position of a record in the hash chain, from 1.
using RecordNumber = std::int64_t;

template<class Id>
constexpr std::int64_t number(Id id)
{
    return static_cast<std::int64_t>(id);
}

} // namespace tw
