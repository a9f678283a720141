#pragma once

#include <chrono>
#include <cstddef>

namespace tw::service {

/// Chooses how many jobs share a commit, from how many clients there seem to be and how slow the disk is.
///
/// On a quick disk a commit takes half of the clients, so that the others' replies and requests travel
/// meanwhile. On a slow one, commits are dearer than that travel, and each waits a little to take them all.
class CommitPlanner {
public:
    using Duration = std::chrono::nanoseconds;

    struct Plan {
        std::size_t mostJobs = 0;
        /// Until it has this many, the commit may wait for jobs, for `patience` in all.
        std::size_t expectedJobs = 0;
        Duration patience{};
    };

    /// `idle` is how long there was nothing to do.
    Plan plan(std::size_t waiting, Duration idle) const;

    void noteCommit(Duration taken);
    /// `waiting` is counted before any of the batch is answered, so that no client counts twice.
    void noteBatch(std::size_t jobs, std::size_t waiting);

private:
    Duration m_medianCommit = std::chrono::microseconds(500);
    std::size_t m_lastJobs = 0;
    std::size_t m_clients = 0;
};

} // namespace tw::service
