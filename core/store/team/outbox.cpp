#include "core/store/team/outbox.h"

#include "core/audit/entryeffects.h"
#include "core/store/sql/database.h"

namespace tw {
namespace {

struct OpenEntry {
    StoredEntry stored;
    std::map<RecordNumber, Digest> digests;
};

std::size_t bytesOf(const Cells &cells)
{
    std::size_t bytes = 0;
    for (const Cell &cell : cells)
        bytes += std::holds_alternative<std::string>(cell) ? std::get<std::string>(cell).size() : 0;
    return bytes;
}

void addRow(ShippedRecord &shipped, const Record &record, OpenEntry entry, Sharing sharing)
{
    shipped.origin = entry.digests.begin()->second;
    if (sharing == Sharing::Everything) {
        shipped.row = std::move(entry.stored.cells);
        shipped.whole = record;
    } else if (const std::optional<Entry> shared = sharedPartOf(toEntry(std::move(entry.stored)), sharing)) {
        shipped.row = cellsOf(*shared);
    }
}

} // namespace

std::optional<Entry> sharedPartOf(Entry row, Sharing sharing)
{
    if (sharing == Sharing::Everything)
        return row;
    if (row.kind == Kind::Prompt || row.kind == Kind::Reply)
        return std::nullopt;
    // What may go is listed, so that a field that is added later stays behind until someone decides.
    Entry shared{.kind = row.kind,
                 .time = row.time,
                 .timeIsApproximate = row.timeIsApproximate,
                 .source = row.source,
                 .status = row.status,
                 .decision = row.decision,
                 .enforced = row.enforced,
                 .exitCode = row.exitCode,
                 .durationMs = row.durationMs,
                 .caller = row.caller,
                 .subagent = row.subagent,
                 .session = row.session,
                 .skill = row.skill,
                 .target = row.kind == Kind::Call ? row.target : std::nullopt,
                 .function = row.function,
                 .policy = row.policy,
                 .allowlist = row.allowlist,
                 .answeredBy = row.answeredBy,
                 .callId = row.callId,
                 .callerTags = row.callerTags,
                 .targetTags = row.targetTags,
                 .secretsInOutput = row.secretsInOutput};
    if (sharing == Sharing::Arguments) {
        shared.target = std::move(row.target);
        shared.cwd = std::move(row.cwd);
        shared.reason = std::move(row.reason);
        shared.input = std::move(row.input);
        shared.effects = std::move(row.effects);
    } else if (row.kind == Kind::Call) {
        Effects kinds;
        for (const Effect &effect : effectsOf(row)) {
            if (std::ranges::count(kinds, effect.kind, &Effect::kind) == 0)
                kinds.push_back({effect.kind});
        }
        shared.effects = JsonText::of(toJson(kinds));
    }
    return shared;
}

Result<Outbox::Batch> Outbox::after(RecordNumber sent, Sharing sharing, std::int64_t limit)
{
    constexpr std::size_t mostBytes = 2 << 20;
    Batch batch;
    Ledger ledger(m_store);
    std::map<EntryId, OpenEntry> open;
    std::size_t bytes = 0;
    const auto add = [&](const SqlRow &row) -> Result<> {
        const Record record{row.integer(0), EntryId(row.integer(1)), row.integer(2), row.text(3)};
        const bool isPruned = !row.isNull(4);
        if (record.number == sent)
            batch.hashBefore = isPruned ? std::nullopt : row.digest(5);
        if (record.number == sent || bytes >= mostBytes)
            return {};
        ShippedRecord &shipped = batch.records.emplace_back(ShippedRecord{record.number});
        (isPruned ? shipped.digest : shipped.hash) = row.digest(5).value_or(Digest());
        if (isPruned)
            return {};
        if (!open.contains(record.entry)) {
            // The hub is told of a record whose entry is gone, since that is evidence.
            Result<StoredEntry> stored = ledger.load(record.entry);
            if (!stored)
                return stored.error().code == ErrorCode::NotFound ? Result<>() : fail(stored.error());
            TW_ASSIGN(const Ledger::History history, ledger.historyOf(*stored));
            bytes += bytesOf(stored->cells);
            open[record.entry] = {std::move(*stored), {history.digests.begin(), history.digests.end()}};
        }
        OpenEntry &entry = open[record.entry];
        if (entry.digests.contains(record.number))
            shipped.digest = entry.digests[record.number];
        if (shipped.digest && entry.stored.lastRecord == record.number)
            addRow(shipped, record, std::move(open.extract(record.entry).mapped()), sharing);
        bytes += shipped.whole ? record.replaced.size() : 0;
        return {};
    };
    TW_TRY(m_database.read([&]() -> Result<> {
        TW_ASSIGN(batch.end, ledger.end());
        return m_database.each(
            "SELECT number, entry, previous, replaced, pruned_by, hash FROM records WHERE number >= ? "
            "ORDER BY number LIMIT ?",
            {sent, limit + (sent > 0 ? 1 : 0)}, add);
    }));
    return batch;
}

} // namespace tw
