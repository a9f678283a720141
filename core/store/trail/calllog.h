#pragma once

#include "core/audit/outcome.h"
#include "core/platform/presence.h"
#include "core/store/storeview.h"
#include "core/store/trail/ledger.h"

#include <set>

namespace tw {

struct MergeCounts {
    std::int64_t added = 0;
    std::int64_t completed = 0; ///< Already stored, and now with fields that were not known.
    std::int64_t unchanged = 0;
    std::int64_t prompts = 0; ///< That were added. The other counts leave out the events of sessions.
    std::optional<EntryId> firstAdded; ///< From here on, completing a row is part of adding it.
};

/// Records calls so that each is one row, however often and by whatever way it arrives.
/// Text must have been through a Scrubber.
class CallLog : public StoreView {
public:
    using StoreView::StoreView;

    /// Records a decision. An unfinished call joins the OpenCalls, with its owner if it has one.
    /// It goes in the call's earlier row if there is one, unless it needs a row of its own.
    Result<EntryId> recordDecision(Entry entry, std::optional<Presence::Owner> owner,
                                   bool needsOwnRow = false);
    Result<std::optional<StoredEntry>> findEarlierRow(const ImportedCall &call);
    /// Records what became of a call that waited for a person.
    Result<> recordAnswer(EntryId id, Status status, OptionalText by, std::string reason,
                          std::optional<Presence::Owner> owner);
    // No tool waits for these three, so they do not wait for the disk. The next decision makes them durable.
    Result<> recordOutcome(EntryId id, Outcome outcome);
    /// Completes the row of a call that a hook reports as ended, or adds it if its start was not seen.
    Result<> recordEnded(Entry entry);
    /// Adds a prompt, a reply, a start or an end, unless it is there.
    Result<> recordEvent(Entry event);

    /// Adds the calls that are new, and fills in what was not known of the others, in one transaction.
    Result<> merge(const std::vector<ImportedCall> &calls, MergeCounts &counts);

    /// Like merge, but it adds no call.
    Result<> complete(const std::vector<ImportedCall> &calls);

    /// The row that an agent's hook has made for a call that now reaches the MCP proxy.
    Result<std::optional<Entry>> findHookRowOf(const Entry &proxied);

private:
    /// The rows that calls with made-up ids may be. Each is given out once, since a call may be repeated.
    struct HookRows {
        std::pair<std::string, TimeSpan> scope;
        std::vector<std::pair<EntryId, std::string>> candidates;
        std::set<EntryId> taken;
    };

    Result<std::optional<StoredEntry>> findUnnumbered(Ledger &ledger, const ImportedCall &call,
                                                      HookRows &rows);
    /// A way to find a call's row among the latest, where the two share no id.
    struct RecentMatch {
        const char *sources; ///< Of the rows that are tried, as an SQL list.
        bool (*fits)(const Entry &stored, const Entry &call);
        bool triesOldestFirst = false;
    };
    static const RecentMatch hookRow;
    static const RecentMatch earlierReport;
    static const RecentMatch announcedCall;
    static const RecentMatch startOfCall;

    Result<std::optional<StoredEntry>> findRecent(Ledger &ledger, const Entry &call,
                                                  const RecentMatch &match);
    /// Returns whether it was new.
    Result<bool> addEvent(Ledger &ledger, const ImportedCall &event);
    Result<std::optional<StoredEntry>> findSame(Ledger &ledger, const ImportedCall &call,
                                                std::int64_t mostTried);
};

} // namespace tw
