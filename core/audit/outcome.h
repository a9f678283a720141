#pragma once

#include "core/audit/entry.h"

namespace tw {

/// How a call ended, ready to store.
struct Outcome {
    Status status = Status::Ok;
    std::optional<JsonText> result;
    OptionalText error;
    std::optional<std::int64_t> exitCode;
    std::optional<std::int64_t> durationMs;
};

/// A call from a history, ready to store.
struct ImportedCall {
    enum class Match {
        /// Its id is a provider's, and so names one call wherever it appears.
        ById,
        /// Its id, if it has one, may be reused: the function and arguments must agree too.
        ByContent,
        /// Only an outcome, for a call with this id that may already be stored.
        OutcomeOnly,
    };

    Entry entry;
    Match match = Match::ById;
    /// How many calls just like it came earlier in the same export. They are that many separate rows.
    std::size_t twinsBefore = 0;
};

} // namespace tw
