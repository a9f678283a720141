#pragma once

#include "core/insight/replay/replay.h"
#include "core/team/hub.h"

namespace tw {
namespace team {

/// How one user's calls on one machine would fare.
struct MachineReplay {
    static constexpr std::size_t mostExamples = 100;

    std::string machine;
    std::string user;
    std::int64_t total = 0;
    std::array<std::int64_t, EnumNames<Shift>::names.size()> shifts{};
    std::vector<EntryId> examples; ///< The latest of the calls that differ.

    std::int64_t countOf(Shift shift) const { return shifts.at(std::size_t(shift)); }
};

struct FleetReplay {
    std::int64_t total = 0;
    std::vector<MachineReplay> machines; ///< Those with a call that differs, the most affected first.

    /// "212 calls newly denied, of 48,000. That is on 3 machines."
    std::string describe() const;
};

/// Decides each machine's calls under the baseline that its group has now, and under `next`. One in observe
/// mode is taken as it would be when enforced, and compared with blocking nothing once it is.
Result<FleetReplay> replayFleet(Store &store, const HubOverview &today, const PublishedBaseline &next);

json::Object toJson(const FleetReplay &replay);

} // namespace team

TW_JSON_FIELDS(team::MachineReplay, machine, user, total, shifts, examples);
TW_JSON_FIELDS(team::FleetReplay, total, machines);

} // namespace tw
