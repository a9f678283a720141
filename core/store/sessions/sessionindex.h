#pragma once

#include "core/audit/session.h"
#include "core/platform/filelock.h"
#include "core/store/storeview.h"

#include <functional>
#include <memory>

namespace tw {

/// How findings come from rows. The index only keeps what this gives.
class SessionAnalysis {
public:
    virtual ~SessionAnalysis() = default;

    /// An index that was made under another is built again.
    virtual std::string version() const = 0;
    /// Only a call that was denied comes with its result and error.
    virtual std::vector<Evidence> examine(const Entry &call, bool agentWasConnected) = 0;
    /// From all of a session's evidence, the earliest first. `group` is a lasting name for that session.
    virtual std::vector<Finding> conclude(const std::string &group,
                                          std::span<const Evidence> evidence) const = 0;
};

/// Which rows each session has, with its counts and findings. All of it comes from the trail, so its file can
/// be thrown away at any time. One user has it open at a time.
class SessionIndex {
public:
    using Progress = std::function<void(RecordNumber done, RecordNumber total)>;

    /// Brings it up to the end of the trail, building it again if it is damaged or belongs to another chain,
    /// and then runs `read`. What has been added stays if this is interrupted.
    static Result<> use(Store &store, SessionAnalysis &analysis, const Progress &progress,
                        const std::function<Result<>(SessionIndex &)> &read);

    static Result<FileLock> lock(Store &store);
    static Result<> remove(Store &store, const FileLock &);

    /// Those with a call or a prompt whose id starts so, the latest first. Their findings are not counted.
    Result<std::vector<SessionSummary>> sessions(const std::string &idStart = {});
    /// In order of time.
    Result<std::vector<EntryId>> rowsOf(const std::string &session);
    /// Of one session or of all calls, without their reviews.
    Result<std::vector<Finding>> findings(const OptionalText &session = std::nullopt);

private:
    explicit SessionIndex(Database &index)
        : m_index(index)
    {
    }

    Database &m_index;
};

} // namespace tw
