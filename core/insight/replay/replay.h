#pragma once

#include "core/audit/query.h"
#include "core/rules/changeset.h"
#include "core/store/store.h"

namespace tw {

/// How a recorded call would fare under changed rules. The first three are those of Action.
enum class Shift { Allowed, Denied, Asked, Undecidable };

template<>
struct EnumNames<Shift> {
    static constexpr std::array<std::string_view, 4> names{"newly_allowed", "newly_denied", "newly_asked",
                                                           "undecidable"};
};

/// "newly denied"
std::string_view wordsFor(Shift shift);

struct ReplayGroup {
    static constexpr std::size_t maxCalls = 10'000;

    Shift shift{};
    std::string agent;
    std::string tool; ///< As an allowlist names it.
    std::int64_t count = 0;
    std::vector<EntryId> calls; ///< The last maxCalls to be recorded, the last first.
};

struct Replay {
    std::int64_t total = 0;
    std::vector<ReplayGroup> groups; ///< By shift, the strictest first, and then the largest first.

    std::int64_t countOf(Shift shift) const;
    /// "212 calls newly denied, 3 newly allowed, of 48,000."
    std::string describe() const;
};

json::Object toJson(const Replay &replay);

/// Decides each matching call under today's rules and under the changed ones, and keeps those that differ.
/// Rules that look back see the calls in order of time, less those that they would have blocked.
/// The mode is left aside, except that a change from observe to enforce is compared with blocking nothing.
Result<Replay> replayCalls(Store &store, const Rules &today, const ChangeSet &changes,
                           const Query &query = {},
                           const std::function<void(std::int64_t calls)> &progress = {});

} // namespace tw
