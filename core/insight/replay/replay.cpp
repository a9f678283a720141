#include "core/insight/replay/replay.h"

#include "core/base/channel.h"
#include "core/insight/calldisks.h"
#include "core/insight/remembereddisk.h"
#include "core/insight/replay/storecomparison.h"
#include "core/store/search/trail.h"

#include <QScopeGuard>

#include <atomic>
#include <list>
#include <map>
#include <thread>

namespace tw {
namespace {

constexpr std::array shiftsInOrder{Shift::Denied, Shift::Asked, Shift::Allowed, Shift::Undecidable};
constexpr std::int64_t callsPerProgress = 4096;

struct ScannedBatch {
    std::int64_t number = 0;
    std::vector<Entry> rows;
    std::vector<bool>
        matches; ///< A row that does not match the query is there for what it does to later ones.
};

class ShiftTally {
public:
    void add(Shift shift, const Entry &entry)
    {
        ReplayGroup &group = m_groups[{shift, entry.caller.value_or(""), toolNameOf(entry)}];
        ++group.count;
        group.calls.push_back(entry.id);
        if (group.calls.size() >= 2 * ReplayGroup::maxCalls)
            keepLast(group.calls);
    }

    void take(ShiftTally &other)
    {
        m_groups.merge(other.m_groups);
        for (const auto &[key, theirs] : other.m_groups) {
            ReplayGroup &ours = m_groups[key];
            ours.count += theirs.count;
            ours.calls.insert(ours.calls.end(), theirs.calls.begin(), theirs.calls.end());
        }
    }

    std::vector<ReplayGroup> groups() &&
    {
        std::vector<ReplayGroup> sorted;
        for (auto &[key, group] : m_groups) {
            std::tie(group.shift, group.agent, group.tool) = key;
            keepLast(group.calls);
            sorted.push_back(std::move(group));
        }
        std::ranges::stable_sort(sorted, {}, [](const ReplayGroup &group) {
            return std::pair(std::ranges::find(shiftsInOrder, group.shift), -group.count);
        });
        return sorted;
    }

private:
    static void keepLast(std::vector<EntryId> &calls)
    {
        std::ranges::sort(calls, std::greater());
        calls.resize(std::min(calls.size(), ReplayGroup::maxCalls));
    }

    std::map<std::tuple<Shift, std::string, std::string>, ReplayGroup> m_groups;
};

/// Taking calls apart is most of the work, and needs no order. Only deciding them waits for the batch's turn.
void decideBatches(Channel<ScannedBatch> &batches, RuleComparison &comparison,
                   std::atomic<std::int64_t> &turn, ShiftTally &tally, const std::stop_token &stop)
{
    const RememberedDisk disk;
    const Facts facts{now(), disk};
    while (const std::optional<ScannedBatch> batch = batches.pop()) {
        std::deque<RuleComparison::Prepared> prepared;
        const auto decidePrepared = [&] {
            for (; !prepared.empty() && !stop.stop_requested(); prepared.pop_front()) {
                const Entry &row = prepared.front().row;
                if (const auto shift = comparison.shiftOf(prepared.front());
                    shift && batch->matches[&row - batch->rows.data()])
                    tally.add(*shift, row);
            }
        };
        for (auto row = batch->rows.begin(); row != batch->rows.end() && !stop.stop_requested(); ++row) {
            prepared.emplace_back(comparison, *row, facts);
            if (!comparison.looksBack() || turn == batch->number)
                decidePrepared();
        }
        for (std::int64_t seen = turn; comparison.looksBack() && seen != batch->number; seen = turn)
            turn.wait(seen);
        decidePrepared();
        ++turn;
        turn.notify_all();
    }
}

Result<Replay> replayOnHub(Store &store, const CallDisks &disks, const Rules &today, const ChangeSet &changes,
                           const Query &query, const std::function<void(std::int64_t)> &progress)
{
    const Rules after = changes.appliedTo(today);
    std::map<std::pair<OptionalText, OptionalText>, StoreComparison> stores;
    ShiftTally tally;
    Replay replay;
    TW_TRY(trailOf(store)->scanInOrder(query, [&](const Entry &row, bool matches) {
        const std::pair owner(row.machine, row.user);
        if (!stores.contains(owner))
            stores.try_emplace(owner, today, after, disks.diskOf(row), changes.agentTags);
        if (const std::optional<Shift> shift = stores.at(owner).shiftOf(row); shift && matches)
            tally.add(*shift, row);
        if (matches && ++replay.total % callsPerProgress == 0 && progress)
            progress(replay.total);
    }));
    replay.groups = std::move(tally).groups();
    return replay;
}

} // namespace

std::string_view wordsFor(Shift shift)
{
    constexpr std::array words{"newly allowed", "newly denied", "newly asked about", "undecidable"};
    return words.at(std::size_t(shift));
}

std::int64_t Replay::countOf(Shift shift) const
{
    std::int64_t count = 0;
    for (const ReplayGroup &group : groups)
        count += group.shift == shift ? group.count : 0;
    return count;
}

std::string Replay::describe() const
{
    if (total == 0)
        return "There are no recorded calls to replay.";
    if (groups.empty())
        return "No call would have gone differently, of " + grouped(total) + '.';
    Strings parts;
    for (const Shift shift : shiftsInOrder) {
        if (const std::int64_t count = countOf(shift); count > 0)
            parts.push_back((parts.empty() ? counted(count, "call") : grouped(count))
                                .append(" ")
                                .append(wordsFor(shift)));
    }
    return joined(parts, ", ") + ", of " + grouped(total) + '.';
}

json::Object toJson(const Replay &replay)
{
    json::Object object{{"total", replay.total}};
    for (const Shift shift : shiftsInOrder)
        object.push_back({std::string(nameOf(shift)), replay.countOf(shift)});
    json::Array groups;
    for (const ReplayGroup &group : replay.groups) {
        json::Array ids;
        std::ranges::transform(group.calls, std::back_inserter(ids), number<EntryId>);
        groups.emplace_back(json::Object{{"change", nameOf(group.shift)},
                                         {"agent", known(group.agent)},
                                         {"tool", group.tool},
                                         {"count", group.count},
                                         {"ids", std::move(ids)}});
    }
    object.push_back({"groups", std::move(groups)});
    return object;
}

Result<Replay> replayCalls(Store &store, const Rules &today, const ChangeSet &changes, const Query &query,
                           const std::function<void(std::int64_t)> &progress)
{
    TW_ASSIGN(const CallDisks disks, CallDisks::of(store));
    if (disks.hasMachines())
        return replayOnHub(store, disks, today, changes, query, progress);
    RuleComparison comparison(today, changes.appliedTo(today), changes.agentTags);
    const std::stop_token stop = store.stopToken();

    // This thread reads, and the others decide.
    Channel<ScannedBatch> batches(8);
    std::atomic<std::int64_t> turn = 0;
    std::list<ShiftTally> tallies(std::clamp(std::thread::hardware_concurrency(), 1U, 4U));
    Replay replay;
    {
        std::vector<std::jthread> deciders;
        const auto finish = qScopeGuard([&] { batches.close(); });
        for (ShiftTally &tally : tallies)
            deciders.emplace_back([&] { decideBatches(batches, comparison, turn, tally, stop); });

        constexpr std::size_t callsPerBatch = 256;
        constexpr std::size_t bytesPerBatch = std::size_t(1) << 20;
        ScannedBatch batch;
        std::size_t bytes = 0;
        const auto take = [&](Entry entry, bool matches = true) {
            bytes += entry.input ? entry.input->text.size() : 0;
            batch.rows.reserve(callsPerBatch);
            batch.rows.push_back(std::move(entry));
            batch.matches.push_back(matches);
            if (batch.rows.size() == callsPerBatch || bytes >= bytesPerBatch) {
                batches.push(std::exchange(batch, {batch.number + 1}));
                bytes = 0;
            }
            if (matches && ++replay.total % callsPerProgress == 0 && progress)
                progress(replay.total);
        };
        const std::unique_ptr<Trail> trail = trailOf(store);
        TW_TRY(comparison.looksBack() ? trail->scanInOrder(query, take) : trail->scan(query, take));
        batches.push(std::move(batch));
    }
    if (stop.stop_requested())
        return cancelled();

    ShiftTally all;
    for (ShiftTally &tally : tallies)
        all.take(tally);
    replay.groups = std::move(all).groups();
    return replay;
}

} // namespace tw
