#include "core/store/trail/pruner.h"

#include "core/platform/diskreserve.h"
#include "core/rules/localfacts.h"
#include "core/store/postgres/postgresrows.h"
#include "core/store/rules/rulestore.h"
#include "core/store/search/searchindex.h"
#include "core/store/sessions/sessionindex.h"
#include "core/store/state/countstore.h"
#include "core/store/team/membership.h"
#include "core/store/trail/verifier.h"

#include <charconv>
#include <cmath>

namespace tw {
namespace {

class Pruner {
public:
    Pruner(Store &store, const Retention &retention, const Actor &actor, Rules rules)
        : m_store(store)
        , m_database(databaseOf(store))
        , m_retention(retention)
        , m_actor(actor)
        , m_decider(deciderFor(std::move(rules)))
    {
    }

    Result<std::int64_t> bytesInUse()
    {
        TW_ASSIGN(const auto bytes,
                  m_database.integer("SELECT (page_count - freelist_count) * page_size FROM "
                                     "pragma_page_count, pragma_freelist_count, pragma_page_size"));
        return bytes.value_or(0);
    }

    Result<std::vector<EntryId>> nextBatch()
    {
        TW_ASSIGN(const std::int64_t bytes, bytesInUse());
        const std::int64_t excess = bytes - m_retention.maxBytes.value_or(bytes);
        const Timestamp before =
            excess > 0 ? Timestamp::max() : m_retention.before.value_or(Timestamp::min());
        // A batch holds the lock briefly, and takes little more than the size limit asks for.
        std::int64_t budget = excess > 0 ? std::min(excess, batchBytes) : batchBytes;
        TW_ASSIGN(const RecordNumber unsent, MembershipStore(m_store).firstUnsent());
        std::vector<EntryId> ids;
        TW_TRY(m_database.forEach(
            "SELECT id, 200 + ifnull(length(input), 0) + ifnull(length(result), 0) + ifnull(length(error), "
            "0) FROM entries INDEXED BY entries_by_time WHERE time < ? AND last_record < ? AND kind <> "
            "'admin' AND id NOT IN "
            "(SELECT entry FROM unfinished) AND id NOT IN (SELECT entry FROM awaited) ORDER BY time LIMIT "
            "250",
            {before, unsent}, [&](const SqlRow &row) {
                if (std::exchange(budget, budget - row.integer(1)) > 0)
                    ids.push_back(EntryId(row.integer(0)));
            }));
        return ids;
    }

    Result<> remove(const std::vector<EntryId> &ids)
    {
        Done done;
        TW_TRY(writeBatch([&]() -> Result<> {
            done = m_done;
            Ledger ledger(m_store);
            if (!done.entry) {
                const auto before =
                    m_retention.before ? json::Value(formatTimestamp(*m_retention.before)) : json::Value();
                TW_ASSIGN(done.entry, ledger.appendAdmin(m_actor, "audit.prune", {},
                                                         json::Object{{"older_than", before},
                                                                      {"max_bytes", m_retention.maxBytes}}));
            }
            if (!m_decider.counters().empty())
                TW_TRY(CountStore(m_store, m_decider).keep(ids));
            Timestamp newest = Timestamp::min();
            TW_TRY(ledger.each(ids, [&](StoredEntry entry) {
                const Entry row = toEntry(entry);
                newest = std::max(newest, row.time);
                done.calls += row.kind == Kind::Call ? 1 : 0;
                return reduceToDigests(ledger, std::move(entry), done);
            }));
            TW_TRY(m_database.execute("DELETE FROM entries WHERE id IN (SELECT value FROM json_each(?))",
                                      {idList(ids)}));
            TW_TRY(m_database.execute("DELETE FROM refusals WHERE last_time <= ?", {newest}));

            // The count commits with each batch, so a prune that is cut short still accounts for itself.
            TW_ASSIGN(const StoredEntry stored, ledger.load(*done.entry));
            Entry entry = toEntry(stored);
            entry.result = JsonText::of(json::Object{{"calls", done.calls}, {"records", done.records}});
            TW_TRY(ledger.amend(stored, entry));
            return {};
        }));
        m_done = done;
        return {};
    }

    /// Gives free pages back to the file system, and clears removed text out of the write-ahead log.
    Result<> shrink()
    {
        TW_TRY(writeBatch([&] { return CountStore(m_store, m_decider).dropExpired(); }));
        for (std::int64_t last = -1;;) {
            TW_ASSIGN(const auto free, m_database.integer("PRAGMA freelist_count"));
            if (free.value_or(0) == 0 || std::exchange(last, *free) == *free)
                break;
            // Each step of this pragma frees one page, and Qt Sql takes only the first step.
            TW_TRY(writeBatch([&]() -> Result<> {
                for (std::int64_t page = 0; page < std::min<std::int64_t>(*free, 200); ++page)
                    TW_TRY(m_database.execute("PRAGMA incremental_vacuum(1)"));
                return {};
            }));
        }
        bool isEmpty = false;
        for (int attempt = 0; attempt < 25 && !isEmpty; ++attempt) {
            TW_ASSIGN(isEmpty, DiskReserve(m_store.folder().reserveFile()).retryWhileFull([&] {
                return m_database.emptyLog();
            }));
        }
        return {};
    }

    std::int64_t calls() const { return m_done.calls; }
    bool hasStarted() const { return m_done.entry.has_value(); }

private:
    static constexpr std::int64_t batchBytes = 512 << 10;

    struct Done {
        std::optional<EntryId> entry; ///< The admin entry of this prune.
        std::int64_t calls = 0;
        std::int64_t records = 0;
    };

    Result<> writeBatch(const std::function<Result<>()> &work)
    {
        return m_store.writeUsingReserve([&] { return m_database.writeBatch(work); });
    }

    Result<> reduceToDigests(Ledger &ledger, StoredEntry entry, Done &done)
    {
        const EntryId id = entry.id;
        TW_ASSIGN(const Ledger::History history, ledger.historyOf(std::move(entry)));
        if (history.unreadable && !m_retention.evenIfBroken)
            return fail(ErrorCode::Damaged, "the records of entry " + std::to_string(number(id))
                                                + " are damaged; run `toolwarden audit verify`");
        for (const auto &[record, digest] : history.digests) {
            TW_TRY(m_database.execute("UPDATE records SET entry = NULL, previous = NULL, replaced = NULL, "
                                      "pruned_by = ?, hash = ? WHERE number = ?",
                                      {*done.entry, digest, record}));
        }
        done.records += std::ssize(history.digests);
        return {};
    }

    Store &m_store;
    Database &m_database;
    const Retention &m_retention;
    const Actor &m_actor;
    Decider m_decider;
    Done m_done;
};

Result<PruneReport> pruneMonths(Store &store, Postgres &postgres, const Retention &retention,
                                const Actor &actor)
{
    if (retention.maxBytes || !retention.before)
        return invalid("a hub on PostgreSQL is pruned by age, a whole month at a time");
    PostgresRows rows(postgres);
    PruneReport report;
    TW_ASSIGN(report.bytesBefore, rows.bytesInUse());
    TW_ASSIGN(const FileLock lock, SessionIndex::lock(store));
    TW_TRY(postgres.write([&]() -> Result<> {
        TW_ASSIGN(report.calls, rows.dropBefore(*retention.before));
        return store.transaction([&]() -> Result<> {
            TW_TRY(Ledger(store).appendAdmin(
                actor, "audit.prune", {},
                json::Object{{"older_than", formatTimestamp(*retention.before)}, {"calls", report.calls}}));
            return {};
        });
    }));
    TW_TRY(SessionIndex::remove(store, lock));
    TW_ASSIGN(report.bytesAfter, rows.bytesInUse());
    return report;
}

Result<> requireSoundChain(Store &store, const VerifyProgress &progress)
{
    TW_ASSIGN(const Verification outcome, verifyChain(store, std::nullopt, progress));
    if (!outcome.firstBreak)
        return {};
    return fail(ErrorCode::Damaged,
                "nothing was pruned, since that could remove evidence: " + outcome.firstBreak->description
                    + ". `toolwarden audit prune --force` prunes anyway");
}

} // namespace

Result<std::int64_t> parseByteSize(std::string_view text)
{
    text = trimmed(text);
    double amount = -1;
    const char *unitStart = std::from_chars(text.data(), text.data() + text.size(), amount).ptr;
    const std::string unit = lowered(trimmed(text.substr(unitStart - text.data())));
    const std::size_t power = unit.empty() ? 0 : std::string_view("bkmgt").find(unit.front());
    const bool knownUnit =
        power != std::string_view::npos
        && (unit.size() < 2 || (power > 0 && (unit.substr(1) == "b" || unit.substr(1) == "ib")));
    const double bytes = knownUnit ? amount * std::pow(1024.0, double(power)) : -1;
    if (!(bytes >= 1 && bytes < 1e18))
        return invalid(quote(text) + " is not a size such as 500M or 2G");
    return std::int64_t(bytes);
}

std::string PruneReport::describe() const
{
    const std::string kept =
        unsent == 0 ? "" : " It keeps " + counted(unsent, "call") + " that the team's hub does not have yet.";
    if (calls == 0 && bytesAfter >= bytesBefore)
        return "Nothing to prune. The database holds " + formatBytes(bytesAfter) + '.' + kept;
    return "Pruned " + counted(calls, "call") + ". The database went from " + formatBytes(bytesBefore)
           + " to " + formatBytes(bytesAfter) + '.' + kept;
}

Result<PruneReport> pruneTrail(Store &store, const Retention &retention, const Actor &actor,
                               const PruneProgress &progress)
{
    if (Postgres *postgres = postgresOf(store))
        return pruneMonths(store, *postgres, retention, actor);
    const auto tell = [&](PruneStage stage, std::int64_t done, std::int64_t total) {
        if (progress)
            progress(stage, done, total);
    };
    // Held throughout, so that no indexer can copy text that is about to go.
    TW_ASSIGN(const FileLock lock, FileLock::acquire(SearchIndex::lockFile(store.folder()),
                                                     {.stop = store.stopToken(), .onLongWait = [&] {
                                                          tell(PruneStage::Waiting, 0, 0);
                                                      }}));
    // Rules that cannot be read must not stand in the way of freeing space.
    Pruner pruner(store, retention, actor, RuleStore(store).load().value_or(Rules()));
    PruneReport report;
    std::optional<FileLock> sessionsLock;
    TW_ASSIGN(report.bytesBefore, pruner.bytesInUse());
    for (;;) {
        TW_ASSIGN(const std::vector<EntryId> ids, pruner.nextBatch());
        if (ids.empty())
            break;
        if (!pruner.hasStarted()) {
            if (!retention.evenIfBroken)
                TW_TRY(requireSoundChain(store, std::bind_front(tell, PruneStage::Verifying)));
            report.hadIndex = fileExists(store.folder().searchIndex());
            TW_TRY(SearchIndex::remove(store.folder(), lock));
            TW_ASSIGN(sessionsLock, SessionIndex::lock(store));
            TW_TRY(SessionIndex::remove(store, *sessionsLock));
        }
        TW_TRY(pruner.remove(ids));
        tell(PruneStage::Removing, pruner.calls(), 0);
    }
    TW_TRY(pruner.shrink());
    TW_ASSIGN(const RecordNumber unsent, MembershipStore(store).firstUnsent());
    TW_ASSIGN(const auto kept, databaseOf(store).integer(
                                   "SELECT count(*) FROM entries WHERE id > ? AND kind = 'call'", {unsent}));
    report.unsent = kept.value_or(0);
    report.calls = pruner.calls();
    TW_ASSIGN(report.bytesAfter, pruner.bytesInUse());
    return report;
}

} // namespace tw
