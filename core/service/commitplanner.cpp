#include "core/service/commitplanner.h"

#include <algorithm>
#include <cstdint>

using namespace std::chrono_literals;

namespace tw::service {
namespace {

constexpr std::size_t smallestShare = 16;
/// What it takes to send a reply and read that client's next request.
constexpr auto travelPerClient = 20us;
/// Other processes cannot write while a commit waits.
constexpr CommitPlanner::Duration longestPatience = 5ms;

} // namespace

CommitPlanner::Plan CommitPlanner::plan(std::size_t waiting, Duration idle) const
{
    const std::size_t clients = std::max(2 * smallestShare, m_lastJobs + waiting);
    if (m_medianCommit < travelPerClient * std::int64_t(clients))
        return {.mostJobs = clients / 2, .expectedJobs = m_clients};
    return {.mostJobs = clients,
            .expectedJobs = m_clients,
            .patience = std::max(std::min(m_medianCommit / 2, longestPatience) - idle, Duration())};
}

void CommitPlanner::noteCommit(Duration taken)
{
    // Small steps settle on the median, which a checkpoint or a stall hardly moves.
    const Duration step = m_medianCommit / 16 + 1us;
    m_medianCommit += std::clamp(taken - m_medianCommit, -step, step);
}

void CommitPlanner::noteBatch(std::size_t jobs, std::size_t waiting)
{
    m_lastJobs = jobs;
    m_clients = jobs + waiting;
}

} // namespace tw::service
