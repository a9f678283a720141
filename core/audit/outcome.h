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

    void applyTo(Entry &entry) &&
    {
        entry.status = status;
        entry.result = std::move(result);
        entry.error = std::move(error);
        entry.exitCode = exitCode;
        entry.durationMs = durationMs;
    }
};

/// How a call ended, as an agent or a server tells it. A Scrubber makes an Outcome of it.
struct ToolReport {
    Status status = Status::Ok;
    json::Value result;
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
        /// Like ById, for an agent whose hook is given no id: it may also be one of the hook's rows.
        ByIdOrHook,
        /// What a hook is told after a call, with or without an id.
        AfterEvent,
    };

    /// Shorter ids, such as "call_001", are counters rather than random.
    static constexpr std::size_t shortestProviderId = 12;

    Entry entry;
    Match match = Match::ById;
    /// How many calls just like it came earlier in the same export. They are that many separate rows.
    std::size_t twinsBefore = 0;
};

} // namespace tw
