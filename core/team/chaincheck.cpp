#include "core/team/chaincheck.h"

#include "core/json/parse.h"
#include "core/json/write.h"
#include "core/store/trail/eventidentity.h"

#include <set>

namespace tw::team {
namespace {

/// Why the chain is not the one that the hub has seen; empty if it is.
std::string departureOf(const Checkpoint &received, const SyncRequest &request)
{
    const std::string record = std::to_string(received.number);
    if (request.end.number < received.number)
        return "its chain was cut: it ends at record " + std::to_string(request.end.number)
               + ", and the hub has " + record + ". It may have been restored from a backup";
    if (received.number > 0 && request.hashAtSent && request.hashAtSent != received.hash)
        return "its chain was rewritten or forked at or before record " + record;
    return {};
}

/// Nothing that a machine sends is trusted to be fit for a terminal, an export or a query.
ShippedRow rowOf(const Machine &machine, ShippedRecord record)
{
    Entry entry = fromCells({}, std::move(*record.row));
    visitFields(entry, []<class T>(std::string_view, T &field) {
        if constexpr (std::same_as<T, std::optional<JsonText>>)
            field = JsonText::of(valueOf(field));
    });
    entry.time = std::clamp(entry.time, Timestamp(),
                            Timestamp(std::chrono::sys_days(std::chrono::year(9999) / 1 / 1)));
    entry.ruleVersion.reset();
    entry.countedAs.reset();
    entry.machine = machine.name;
    entry.user = machine.user;
    entry.machineRecord = record.number;
    const std::int64_t origin = shortHashOf(Sha256().add(record.origin).add(machine.user).digest());
    return {origin | (isSessionEvent(entry.kind) ? firstEventIdentity : 0), std::move(entry)};
}

} // namespace

Result<std::vector<ShippedRow>> followChain(Machine &machine, SyncRequest request)
{
    const auto noteFault = [&](const std::string &fault) {
        machine.fault = machine.fault.empty() ? fault : machine.fault;
    };
    std::vector<ShippedRow> rows;
    Checkpoint &at = machine.received;
    if (const std::string departure = departureOf(at, request); !departure.empty()) {
        noteFault(departure);
        machine.mayBePrunedUpTo = std::max(machine.mayBePrunedUpTo, std::exchange(at, {}).number);
        ++machine.round;
        return rows;
    }

    std::set<std::int64_t> origins;
    for (ShippedRecord &record : request.records) {
        const auto name = [&] { return "record " + std::to_string(record.number); };
        if (record.number <= at.number || record.number > request.end.number
            || (!record.digest && !record.hash))
            return invalid(name() + " is out of order, or has neither a digest nor a hash");
        const Digest expected = extendChain(at.hash, record.digest.value_or(Digest()));
        const bool fitsRow =
            !record.whole || !record.row || digestOf(*record.whole, viewsOf(*record.row)) == record.digest;
        if (record.number != at.number + 1)
            noteFault("record " + std::to_string(at.number + 1) + " was removed from its chain");
        else if (!record.digest || !fitsRow || record.hash.value_or(expected) != expected)
            noteFault(name() + " of its chain was edited, or its row removed");
        else if (!record.hash && record.number > machine.mayBePrunedUpTo)
            noteFault(name() + " of its chain was pruned before it was sent");
        at = {record.number, record.hash.value_or(expected)};
        if (record.row && !origins.insert(rows.emplace_back(rowOf(machine, std::move(record))).origin).second)
            return invalid("the batch has one row twice");
    }
    return rows;
}

} // namespace tw::team
