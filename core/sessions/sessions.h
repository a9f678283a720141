#pragma once

#include "core/agents/histories/importer.h"
#include "core/audit/query.h"
#include "core/insight/draft/draft.h"
#include "core/sessions/story.h"
#include "core/sessions/touched.h"
#include "core/store/sessions/sessionindex.h"

namespace tw {

struct SessionList {
    std::vector<SessionSummary> sessions; ///< The latest first.
    std::vector<Finding> findings; ///< The worst first, and then the latest.
};

struct ScanReport {
    ImportReport imported;
    SessionList all;

    /// "12 sessions of Claude Code and Codex, with 3,400 calls. Open findings: 2 high, 9 low."
    std::string describe() const;
};

/// Answers about sessions and findings. Each first takes in the rows that are new, and tells `progress` if
/// those are many.
class Sessions {
public:
    explicit Sessions(Store &store, SessionIndex::Progress progress = {})
        : m_store(store)
        , m_progress(std::move(progress))
    {
    }

    /// The sessions with a row that matches, be it a call or a prompt, and the findings whose evidence does.
    Result<SessionList> list(const Query &query = {});
    /// The start of an id will do if only one session has it.
    Result<Story> story(const std::string &id);
    /// Of any rows, as if they were a session.
    Result<Story> storyOfRows(std::span<const EntryId> rows);
    Result<Touched> touched(const Story &story);

    /// As for a session, the start of its id will do.
    Result<Finding> finding(const std::string &id);
    /// The recommended policy that would have stopped it, or else one for its call alone.
    Result<Draft> draft(const Finding &finding);

    /// Imports what is new in the histories that are in their usual places.
    Result<ScanReport> scan(const ImportProgress &progress);

private:
    Result<> read(const std::function<Result<>(SessionIndex &)> &reader);
    Result<> narrow(SessionList &list, const Query &query);
    Result<Story> tell(Story story, bool countsRows);

    Store &m_store;
    SessionIndex::Progress m_progress;
};

} // namespace tw
