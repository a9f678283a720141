#pragma once

#include "core/audit/entry.h"
#include "core/rules/severity.h"

// What is worked out from the rows of a session, and what people have said of them.

namespace tw {

enum class ReviewState { Open, Expected, Incident };

template<>
struct EnumNames<ReviewState> {
    static constexpr std::array<std::string_view, 3> names{"open", "expected", "incident"};
};

/// A person's word on a row, or their review of a finding.
struct Note {
    EntryId id{}; ///< Of the admin row that holds it.
    Timestamp time;
    std::string by;
    std::string text;
    EntryId row{};
    std::string finding;
    ReviewState state = ReviewState::Open;

    bool operator==(const Note &) const = default;
};

/// What one call adds to the findings of its session.
struct Evidence {
    EntryId row{};
    Timestamp time;
    std::string kind;
    std::optional<Severity> severity; ///< Without one, it matters only beside other evidence.
    std::string subject; ///< The file, host or command.
    std::string sentence;
    std::string policy; ///< The recommended one that would have stopped it.
    bool hasRun = true;
};

struct Finding {
    static constexpr std::size_t mostRows = 1000;

    std::string id; ///< The same whenever it is worked out, so that a review finds it again.
    std::string kind;
    Severity severity = Severity::Low;
    std::string summary;
    Timestamp time;
    std::vector<EntryId> rows; ///< The earliest first.
    EntryId mainRow{}; ///< The call that the summary tells of.
    EntryId lastNewCause{}; ///< The latest row to bring something both serious and new to it.
    std::string policy;
    OptionalText session;
    OptionalText agent;
    OptionalText project;
    std::optional<Note> review;

    /// Calling one secret file expected says nothing of the next.
    ReviewState state() const
    {
        const bool isOutdated = review && review->state == ReviewState::Expected && lastNewCause > review->id;
        return review && !isOutdated ? review->state : ReviewState::Open;
    }

    /// Lists fold the others away.
    bool deservesAttention() const
    {
        return state() == ReviewState::Incident
               || (state() == ReviewState::Open && severity != Severity::Low);
    }

    bool operator==(const Finding &) const = default;
};

struct SessionSummary {
    std::string id;
    OptionalText agent;
    OptionalText project; ///< The folder in which it started.
    OptionalText firstPrompt;
    Timestamp start;
    Timestamp end;
    std::int64_t calls = 0;
    std::int64_t prompts = 0;
    std::int64_t denied = 0;
    std::int64_t errors = 0;
    std::int64_t findings = 0;
    std::array<std::int64_t, 3> unresolved{}; ///< By severity, the findings that are not marked as expected.

    void count(const Finding &finding)
    {
        ++findings;
        unresolved.at(std::size_t(finding.severity)) += finding.state() == ReviewState::Expected ? 0 : 1;
    }

    bool operator==(const SessionSummary &) const = default;
};

} // namespace tw
