#pragma once

#include "core/agents/histories/historyfile.h"
#include "core/platform/clock.h"
#include "core/store/trail/calllog.h"

#include <map>

namespace tw {

/// Takes in what agents add to their histories, so that one without a hook still shows live.
/// It polls: inotify has too few watches for these folders, and misses those that appear later.
class HistoryFollower {
public:
    static constexpr Milliseconds interval{200};

    /// The paths need not exist yet. Files last changed before `since` are left alone until they change.
    HistoryFollower(Strings paths, Timestamp since)
        : m_paths(std::move(paths))
        , m_since(since)
    {
    }

    /// Reads what has changed. After a failure, the next poll reads it again.
    Result<MergeCounts> poll(Store &store);

private:
    struct Followed {
        FoundHistory seen;
        std::unique_ptr<HistoryFile> open;
    };

    std::vector<FoundHistory> candidates();
    void closeQuietFiles();
    Result<> readChanges(Store &store, Followed &file, const FoundHistory &present, MergeCounts &counts);

    const Strings m_paths;
    const Timestamp m_since;
    std::chrono::steady_clock::time_point m_nextScan;
    Timestamp m_lastChange = now();
    bool m_hasLooked = false;
    Scrubber m_scrubber{{}};
    std::vector<ImportedCall> m_calls;
    std::map<std::string, Followed> m_files;
    std::vector<Followed *> m_open;
};

} // namespace tw
