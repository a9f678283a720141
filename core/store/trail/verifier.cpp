#include "core/store/trail/verifier.h"

#include "core/store/rules/rulecheck.h"
#include "core/store/search/searchindex.h"

#include <deque>
#include <map>

namespace tw {
namespace {

/// Walks entries and records side by side. An entry yields the digests of all its records, which wait in
/// `m_expected` until the chain reaches them.
class ChainWalk {
public:
    ChainWalk(Store &store, const std::optional<Checkpoint> &checkpoint, const VerifyProgress &progress)
        : m_database(databaseOf(store))
        , m_ledger(store)
        , m_checkpoint(checkpoint)
        , m_progress(progress)
    {
    }

    Result<Verification> run()
    {
        TW_ASSIGN(m_last, m_ledger.end());
        // The walk ends at the first break by failing; only a failure with no break is a real one.
        if (const Result<> walked = walk(); !walked && !m_outcome.firstBreak)
            return fail(walked.error());
        if (const RecordNumber record = m_outcome.firstBreak ? m_outcome.firstBreak->record : 0; record > 0) {
            TW_ASSIGN(
                const auto row,
                m_database.integer("SELECT coalesce((SELECT id FROM entries WHERE id = (SELECT entry FROM "
                                   "records WHERE number = ?)), (SELECT max(id) FROM entries WHERE id <= ?))",
                                   {record, record}));
            m_outcome.firstBreak->row = row ? std::optional(EntryId(*row)) : std::nullopt;
        }
        return m_outcome;
    }

private:
    struct Link {
        RecordNumber number;
        EntryId entry;
        RecordNumber previous;
        bool hasReplaced;
        std::optional<EntryId> prunedBy;
        Digest hash; ///< For a pruned record, its digest.
    };

    struct Expected {
        EntryId entry;
        std::optional<Digest> digest; ///< Unknown when a later record of the entry is unreadable.
    };

    Result<> walk()
    {
        TW_TRY(checkCheckpoint());
        TW_TRY(m_ledger.each([this](StoredEntry entry) { return visit(std::move(entry)); }));
        TW_TRY(advanceTo(m_last.number));
        if (!m_expected.empty() || m_unreadable)
            return broken(m_last.number + 1, "was removed: the end of the trail is cut off");
        if (m_checkpoint && m_checkpoint->number > m_last.number)
            return broken(m_last.number + 1, "was removed: the trail ends before the checkpoint at record "
                                                 + std::to_string(m_checkpoint->number));
        TW_TRY(checkPrunings());
        return checkFile();
    }

    Result<> visit(StoredEntry entry)
    {
        const EntryId id = entry.id;
        TW_TRY(advanceTo(std::min(number(id) - 1, m_last.number)));
        if (number(id) < 1 || number(id) > m_last.number)
            return broken(std::min(number(id), m_last.number + 1),
                          "is missing: entry " + std::to_string(number(id)) + " is not in the chain");
        if (m_expected.contains(number(id)))
            return broken(number(id), "does not account for entry " + std::to_string(number(id))
                                          + ", which was added outside the chain");

        TW_ASSIGN(const Ledger::History history, m_ledger.historyOf(std::move(entry)));
        for (const auto &[record, digest] : history.digests)
            m_expected.insert_or_assign(record, Expected{id, digest});
        if (history.unreadable) {
            m_unreadable = std::min(m_unreadable.value_or(*history.unreadable),
                                    std::max(*history.unreadable, number(id)));
            m_expected.emplace(number(id), Expected{id, std::nullopt});
        }
        return {};
    }

    Result<> advanceTo(RecordNumber last)
    {
        while (m_outcome.end.number < last) {
            if (m_links.empty())
                TW_TRY(readLinks());
            TW_TRY(check(m_links.front()));
            m_links.pop_front();
            TW_TRY(checkCheckpoint());
        }
        return {};
    }

    Result<> readLinks()
    {
        if (m_progress)
            m_progress(m_outcome.end.number, m_last.number);
        return m_database.forEach(
            "SELECT number, entry, previous, replaced IS NOT NULL, pruned_by, hash FROM "
            "records WHERE number > ? ORDER BY number LIMIT 10000",
            {m_outcome.end.number}, [&](const SqlRow &row) {
                m_links.push_back({row.integer(0), EntryId(row.integer(1)), row.integer(2),
                                   row.integer(3) != 0,
                                   row.isNull(4) ? std::nullopt : std::optional(EntryId(row.integer(4))),
                                   row.digest(5).value_or(Digest())});
            });
    }

    Result<> check(const Link &link)
    {
        const RecordNumber position = m_outcome.end.number + 1;
        if (link.number != position)
            return broken(position, "was removed");
        if (m_unreadable == position)
            return broken(position, "was edited or moved");
        const auto expected = m_expected.extract(position);
        if (link.prunedBy) {
            if (expected)
                return broken(position, "is marked as pruned, but its entry is there");
            auto &[count, first] = m_pruned.try_emplace(*link.prunedBy, 0, position).first->second;
            ++count;
            ++m_outcome.pruned;
            m_outcome.prunedSinceCheckpoint +=
                m_checkpoint && number(*link.prunedBy) > m_checkpoint->number ? 1 : 0;
            m_outcome.end = {position, extendChain(m_outcome.end.hash, link.hash)};
            return {};
        }

        const std::string entry = "entry " + std::to_string(number(link.entry));
        if (!expected)
            return broken(position, "was moved, or its " + entry + " was removed or set back");
        const auto &[owner, digest] = expected.mapped();
        const bool wellFormed =
            owner == link.entry && (number(owner) != position || (link.previous == 0 && !link.hasReplaced));
        if (!wellFormed || (digest && extendChain(m_outcome.end.hash, *digest) != link.hash))
            return broken(position, '(' + entry + ") was edited or moved");
        m_outcome.end = {position, link.hash};
        return {};
    }

    Result<> checkCheckpoint()
    {
        if (!m_checkpoint || m_checkpoint->number != m_outcome.end.number || *m_checkpoint == m_outcome.end)
            return {};
        return broken(m_checkpoint->number, "does not match the checkpoint: the trail was rewritten at or "
                                            "before it, or the checkpoint is another store's");
    }

    /// Records may be marked as pruned only in the number that a recorded prune states.
    Result<> checkPrunings()
    {
        for (const auto &[id, marked] : m_pruned) {
            const Result<StoredEntry> stored = m_ledger.load(id);
            const Entry prune = stored ? toEntry(*stored) : Entry();
            if (prune.kind != Kind::Admin || prune.function != "audit.prune" || prune.source == importSource
                || valueOf(prune.result)["records"].integer() != marked.first)
                return broken(marked.second,
                              "or a later one is marked as pruned, but no recorded prune accounts for it");
        }
        return {};
    }

    /// Searches go through SQLite's indexes, so a row could be hidden by damage to those alone.
    Result<> checkFile()
    {
        return m_database.each("PRAGMA integrity_check(1)", {}, [&](const SqlRow &row) {
            return row.text(0) == "ok" ? Result<>()
                                       : broken(0, "the database file is damaged: " + row.text(0));
        });
    }

    Result<> broken(RecordNumber record, const std::string &what)
    {
        m_outcome.firstBreak = {record, record == 0 ? what : "record " + std::to_string(record) + ' ' + what};
        return fail(ErrorCode::Damaged, what);
    }

    Database &m_database;
    Ledger m_ledger;
    const std::optional<Checkpoint> &m_checkpoint;
    const VerifyProgress &m_progress;
    Checkpoint m_last;
    Verification m_outcome;
    std::deque<Link> m_links;
    std::map<RecordNumber, Expected> m_expected;
    std::optional<RecordNumber> m_unreadable;
    std::map<EntryId, std::pair<std::int64_t, RecordNumber>> m_pruned; ///< How many records, and the first.
};

} // namespace

std::string Verification::describe() const
{
    if (firstBreak)
        return "The audit trail is broken: " + firstBreak->description + '.';
    if (!unrecordedChanges.empty())
        return describeUnrecordedChanges(unrecordedChanges);
    std::string text = "The audit trail is sound: " + counted(end.number, "record") + " checked";
    if (pruned > 0)
        text += ", " + grouped(pruned) + " of them pruned";
    if (prunedSinceCheckpoint > 0)
        text += " (" + grouped(prunedSinceCheckpoint) + " since the checkpoint)";
    return text
           + (indexWasDamaged ? ". The search index was damaged, so searches may have missed rows; it is "
                                "removed, and will be built again."
                              : ".");
}

Result<Verification> verifyChain(Store &store, const std::optional<Checkpoint> &expected,
                                 const VerifyProgress &progress)
{
    Verification verification;
    TW_TRY(databaseOf(store).read([&]() -> Result<> {
        TW_ASSIGN(verification, ChainWalk(store, expected, progress).run());
        return {};
    }));
    return verification;
}

Result<Verification> verifyTrail(Store &store, const std::optional<Checkpoint> &expected,
                                 const VerifyProgress &progress)
{
    TW_ASSIGN(Verification verification, verifyChain(store, expected, progress));
    if (verification.firstBreak)
        return verification;
    TW_ASSIGN(verification.indexWasDamaged, SearchIndex::removeIfDamaged(store));
    Result<Strings> changes = findUnrecordedChanges(store);
    if (!changes && changes.error().code != ErrorCode::Damaged)
        return fail(changes.error());
    verification.unrecordedChanges = changes ? std::move(*changes) : Strings{changes.error().message};
    return verification;
}

} // namespace tw
