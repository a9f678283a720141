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
    std::optional<JsonText> secrets;

    void applyTo(Entry &entry) &&
    {
        entry.status = status;
        entry.result = std::move(result);
        entry.error = std::move(error);
        entry.exitCode = exitCode;
        entry.durationMs = durationMs;
        entry.secretsInOutput = std::move(secrets);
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

/// A call or a session event from a history, ready to store.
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
        /// A prompt or a reply without a time of its own, which is known by its text and `twinsBefore`.
        ByOrder,
    };

    /// Ids such as "call_001" and "functions.run:0" are counters, which start again in each conversation.
    static bool isProviderId(std::string_view id)
    {
        const std::size_t last = id.find_last_not_of("0123456789");
        return id.size() >= 12
               && (last == std::string_view::npos || id.size() - last > 4
                   || std::isalpha(std::uint8_t(id[last])) != 0);
    }

    Entry entry;
    Match match = Match::ById;
    /// How many calls just like it came earlier in the same export. They are that many separate rows.
    std::size_t twinsBefore = 0;
    /// Stands before the number in an id that is made up.
    static constexpr const char *madeUpIdMark = "/call-";
    /// Set if its id is made up. It may then be a hook's row from this time, which has the agent's own.
    std::optional<TimeSpan> hookTimes;
};

} // namespace tw
