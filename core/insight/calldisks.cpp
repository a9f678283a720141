#include "core/insight/calldisks.h"

#include "core/insight/remembereddisk.h"
#include "core/platform/emptydisk.h"
#include "core/store/team/fleet.h"

namespace tw {

Result<CallDisks> CallDisks::of(Store &store)
{
    Fleet fleet(store);
    TW_ASSIGN(const std::optional<PublicKey> hubKey, fleet.publicKey());
    TW_ASSIGN(const std::vector<Machine> machines, hubKey ? fleet.machines() : std::vector<Machine>());
    CallDisks disks;
    for (const Machine &machine : machines) {
        if (!machine.report.home.empty())
            disks.m_homes[{machine.name, machine.user}] = machine.report.home;
    }
    return disks;
}

OptionalText CallDisks::reportedHomeOf(const Entry &call) const
{
    const auto found = m_homes.find({call.machine.value_or(""), call.user.value_or("")});
    return found == m_homes.end() ? OptionalText() : found->second;
}

std::string CallDisks::homeOf(const Entry &call) const
{
    return reportedHomeOf(call).value_or(homeFolder());
}

std::unique_ptr<const FileSystem> CallDisks::diskOf(const Entry &call) const
{
    if (const OptionalText home = reportedHomeOf(call))
        return std::make_unique<EmptyDisk>(*home);
    return std::make_unique<RememberedDisk>();
}

} // namespace tw
