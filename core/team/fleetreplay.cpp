#include "core/team/fleetreplay.h"

#include "core/insight/replay/storecomparison.h"
#include "core/platform/emptydisk.h"
#include "core/store/search/trail.h"

#include <numeric>

namespace tw::team {
namespace {

class StoreReplay {
public:
    StoreReplay(const Machine &machine, const GroupRules &today, const GroupRules &next)
        : m_lacksArguments(today.sharing == Sharing::Decisions)
        , m_result{machine.name, machine.user}
    {
        if (today.policies != next.policies || today.allowlists != next.allowlists
            || today.settings != next.settings)
            m_comparison.emplace(today.toRules(), next.toRules(),
                                 std::make_unique<EmptyDisk>(machine.report.home));
    }

    void add(const Entry &row)
    {
        m_result.total += row.kind == Kind::Call ? 1 : 0;
        if (!m_comparison)
            return;
        std::optional<Shift> shift = m_comparison->shiftOf(row);
        if (row.kind == Kind::Call && !row.input && m_lacksArguments)
            shift = Shift::Undecidable;
        if (!shift)
            return;
        ++m_result.shifts.at(std::size_t(*shift));
        if (m_result.examples.size() == MachineReplay::mostExamples)
            m_result.examples.erase(m_result.examples.begin());
        m_result.examples.push_back(row.id);
    }

    const MachineReplay &result() const { return m_result; }

private:
    std::optional<StoreComparison> m_comparison; ///< Only if this machine's rules change.
    const bool m_lacksArguments;
    MachineReplay m_result;
};

} // namespace

Result<FleetReplay> replayFleet(Store &store, const HubOverview &today, const PublishedBaseline &next)
{
    using Owner = std::pair<std::string, std::string>;
    std::map<Owner, const Machine *> machines;
    for (const Machine &machine : today.machines)
        machines[{machine.name, machine.user}] = &machine;
    std::map<Owner, StoreReplay> stores;
    TW_TRY(trailOf(store)->scanInOrder({}, [&](const Entry &row, bool) {
        const auto found = machines.find({row.machine.value_or(""), row.user.value_or("")});
        if (found == machines.end())
            return;
        const Machine &machine = *found->second;
        stores
            .try_emplace(found->first, machine, today.latest.rulesFor(machine.group),
                         next.rulesFor(machine.group))
            .first->second.add(row);
    }));

    FleetReplay replay;
    for (const auto &[owner, each] : stores) {
        replay.total += each.result().total;
        if (!each.result().examples.empty())
            replay.machines.push_back(each.result());
    }
    std::ranges::stable_sort(replay.machines, std::greater(), [](const MachineReplay &each) {
        return std::accumulate(each.shifts.begin(), each.shifts.end(), std::int64_t());
    });
    return replay;
}

std::string FleetReplay::describe() const
{
    Replay whole{total};
    Strings names;
    for (const MachineReplay &each : machines) {
        addOnce(names, each.machine);
        for (std::size_t shift = 0; shift < each.shifts.size(); ++shift)
            whole.groups.push_back({.shift = Shift(shift), .count = each.shifts[shift]});
    }
    return whole.describe()
           + (names.empty() ? "" : " That is on " + counted(std::ssize(names), "machine") + '.');
}

json::Object toJson(const FleetReplay &replay)
{
    json::Array machines;
    for (const MachineReplay &each : replay.machines) {
        json::Object object{{"machine", each.machine}, {"user", each.user}, {"total", each.total}};
        for (std::size_t shift = 0; shift < each.shifts.size(); ++shift)
            object.push_back({std::string(nameOf(Shift(shift))), each.shifts[shift]});
        object.push_back({"ids", json::encode(each.examples)});
        machines.emplace_back(std::move(object));
    }
    return {{"total", replay.total}, {"machines", std::move(machines)}};
}

} // namespace tw::team
