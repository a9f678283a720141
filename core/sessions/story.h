#pragma once

#include "core/audit/session.h"

#include <span>

#include <map>

namespace tw {

/// A row of the trail, or a heading over several.
struct StoryStep {
    enum class Type {
        Row,
        QuietRun, ///< Calls that went as usual.
        Subagent, ///< One whose starting call is not known.
    };

    Type type = Type::Row;
    EntryId row{};
    Kind kind = Kind::Call;
    Timestamp time;
    Status status = Status::Ok;
    std::optional<std::int64_t> durationMs;
    std::string tool;
    std::string text; ///< The start of a prompt or reply, a call's arguments in short, or the heading.
    std::optional<Severity> severity; ///< Of the worst finding that it is evidence for.
    bool hasNote = false;
    int parent = -1;
    int place = 0; ///< Among its parent's children.
    std::vector<int> children;

    /// A denial, an error, or evidence for a finding that is more than low.
    bool standsOut() const
    {
        return type == Type::Row
               && (status == Status::Denied || status == Status::Error || severity > Severity::Low);
    }

    bool operator==(const StoryStep &) const = default;
};

/// A session as a person reads it: each prompt, its calls and the reply, with subagents under their calls.
struct Story {
    SessionSummary summary;
    std::vector<EntryId> rows; ///< In order of time.
    std::vector<StoryStep> steps; ///< In reading order, each before its children.
    std::vector<int> top;
    std::vector<Finding> findings; ///< The worst first.
    std::vector<Note> notes;

    /// -1 if it has no such row.
    int stepOf(EntryId row) const;

    bool operator==(const Story &) const = default;
};

/// Takes a session's rows one at a time, in order, so that their arguments are not all held at once.
class StoryBuilder {
public:
    /// Gives the text of a call's result, which may name the subagent that it started.
    using ResultLoader = std::function<std::string(EntryId)>;

    void add(const Entry &row);
    /// `story` comes with all but its steps.
    Story finish(Story story, const ResultLoader &resultOf) &&;

private:
    struct Row {
        StoryStep step;
        std::string subagent;
        std::string callId;
        bool startsSubagent = false;
    };
    using Rows = std::vector<std::size_t>;

    void placeSubagents(const ResultLoader &resultOf);
    bool isQuiet(std::size_t row) const;
    int append(Story &story, StoryStep step, int parent) const;
    void appendRows(Story &story, const Rows &rows, int parent, int depth);

    std::vector<Row> m_rows;
    std::map<std::string, Rows> m_bySubagent; ///< The agent's own are under an empty name.
    std::multimap<std::size_t, std::string> m_startedBy;
};

} // namespace tw
