#pragma once

#include "core/audit/entry.h"
#include "core/policy/decider.h"
#include "core/policy/memory/recentcalls.h"

namespace tw {

/// The admin row by which a person clears what a session has built up.
constexpr const char *clearAction = "session.clear";

/// What a row keeps of how its call was counted. It is worked out from the real arguments and the disk of
/// that moment, so the counts can be rebuilt whatever was redacted, cut or moved since.
struct CountNote {
    std::int64_t signature = 0; ///< Of the counters that there were.
    std::vector<std::pair<std::int64_t, CountMark>> marks; ///< By the key of each counter that it counts for.
    std::vector<EntryId> earlierRows; ///< Those that its decision rests on.
    bool isLeftToAgent = false;
    std::optional<Timestamp> letThroughAt; ///< If it waited for a person.
    std::vector<StatusChange> statuses; ///< Empty if it was heard to end just after its duration.

    static CountNote of(const Counters &counters, const CountMarks &marks);
    static CountNote in(const Entry &row);
    JsonText text() const;

    /// Whether it has all that these counters need.
    bool isCompleteFor(const Counters &counters) const { return signature == counters.signature(); }
    /// Corrects marks that were worked out from the row's text, or fills in empty ones.
    void applyTo(const Counters &counters, CountMarks &others) const;
};

/// Notes in `after` when the gate heard of its new status, so that a replay knows no more than the gate did.
void noteStatusChange(const Entry &before, Entry &after, Timestamp time);
/// Going by its duration.
Timestamp endOf(const Entry &row, const CountNote &note);

/// The marks of a recorded call: the noted ones, and for other counters those that its text gives.
CountMarks marksOfRow(const Decider &decider, const Entry &row, const CountNote &note, const Facts &facts);

/// The call that a row records, with the tags that it had. Without any, today's are used.
Call callOf(const Entry &entry);

/// In doubt while the agent's own prompt has it, since nothing is heard until it has run.
Truth wasLetThrough(const Entry &row, const CountNote &note);
/// Calls without a session share one for their agent. For a clearing, it is the one that was cleared.
std::string sessionKeyOf(const Entry &row);

} // namespace tw
