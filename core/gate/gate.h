#pragma once

#include "core/audit/outcome.h"
#include "core/audit/scrubber.h"
#include "core/gate/callsource.h"
#include "core/platform/presence.h"
#include "core/policy/decider.h"
#include "core/store/state/countstore.h"
#include "core/store/state/grantstore.h"
#include "core/store/store.h"

namespace tw {

/// The gate's answer to a call.
struct Admission {
    Decision decision;
    bool proceed = false; ///< Whether the tool may run. In observe mode it may, whatever the decision.
    std::optional<EntryId> entry; ///< Its row, for the outcome.
    std::optional<Error> problem; ///< Why it could not be decided or recorded.
    Effects effects;
    bool skipsPrompt =
        false; ///< A policy or a person allows it, and the user has chosen that this is enough.
    /// Set while it waits for a person, until Gate::settle has their answer. Meanwhile it may not proceed.
    std::optional<Timestamp> deadline;
    std::size_t askedReasonSize = 0; ///< What became of the question follows in the reason, after "; ".
    bool isLeftToAgent = false; ///< The agent is to ask, with its own prompt.
    OptionalText grantedBy; ///< Who has answered the ask beforehand.
    CountMarks marks;
    std::shared_ptr<const Call> waitingCall; ///< To check it again when it is let through.
};

/// The FallbackLog's line for a call. Without the store's own scrubber, the arguments are left out, since
/// only that knows the user's patterns for secrets.
std::string fallbackLineOf(Call call, const CallSource &source, const Admission &admission,
                           const Scrubber *scrubber);

/// The one path that every call takes: resolve tags, allowlists, policies, default, record.
///
/// It opens the store when first needed, tries again after a failure, and takes up changed rules on the
/// next call. It belongs to one thread.
class Gate {
public:
    explicit Gate(StoreFolder folder)
        : m_folder(std::move(folder))
    {
    }

    /// Decides, and makes the decision durable. There is always an answer: a call that cannot be decided
    /// or recorded is denied if anything is being enforced, and otherwise proceeds with a problem.
    /// Either way it goes to the FallbackLog.
    /// `flaw` says why the call could be read only in part; such a call cannot be decided, but is recorded.
    Admission admit(const Call &call, const CallSource &source,
                    const std::optional<Error> &flaw = std::nullopt);

    static constexpr Milliseconds answerPollInterval{25};
    /// Takes the answer to a call that waits, if there is one yet. No answer by the deadline is a no.
    void settle(Admission &admission, const CallSource &source, bool withdraw = false);
    /// Blocks until it is settled.
    Admission await(Admission admission, const CallSource &source);

    /// Decides without recording.
    Admission check(const Call &call);

    /// The answer for a call that could not even be read. With a source it goes to the FallbackLog.
    Admission undecidable(Error cause, const std::optional<CallSource> &source = std::nullopt);

    /// Records how an admitted call ended. Scrub the outcome's text with scrubber().
    Result<> finish(EntryId entry, Outcome outcome);

    /// Records how a call ended for a process that did not admit it, and so has no entry.
    Result<> complete(const Call &call, const CallSource &source, ToolReport report);

    /// Records a prompt, a reply, or a session's start or end. `origin` says whose it is.
    Result<> note(SessionEvent event, const Call &origin, std::string_view text, const CallSource &source);

    /// Runs `work` so that all it records shares one commit. If this fails, nothing was recorded, and the
    /// answers that `work` got are void.
    Result<> together(const std::function<void()> &work);

    /// Notes that a known agent was heard from. admit() does so itself.
    Result<> noteSeen(const std::string &agent);

    /// Gives a row the time and the name of its source.
    static void stamp(Entry &entry, const CallSource &source);

    void setLockTimeout(Milliseconds timeout);

    /// The rules as they stand. It is valid until the gate is next used.
    Result<const Decider *> decider();

    // Valid once decider() has succeeded or a call has been admitted with an entry.
    Store &store() { return *m_store; }
    const Scrubber &scrubber() const { return m_current->scrubber; }

private:
    struct Current {
        Decider decider;
        Scrubber scrubber;
        std::string filesStamp; ///< Of the rules that are not in the database.
        bool skipsPrompts = false;
    };

    /// A call that is admitted under rules that look back.
    struct Counting {
        Entry entry;
        std::optional<Entry> earlierRow; ///< One that it would share under other rules.
        bool sharesRow = false;
    };

    Result<> refresh();
    Result<> introduce(const Call &call, const CallSource &source);
    Result<std::optional<Grant>> takeGrant(const Call &call, const CallSource &source, const Decision &asked);
    void chooseWhoAnswers(const Call &call, Admission &admission, const CallSource &source);
    /// Lets a call to the MCP proxy through under the row that its hook has made, if the two decide alike.
    bool followsHook(const Call &call, Admission &admission, const CallSource &source);
    static Status statusOf(const Admission &admission, const CallSource &source);
    Entry entryOf(const Call &call, const CallSource &source) const;
    Result<Admission> decide(const Call &call, const CallSource &source, const std::optional<Error> &flaw,
                             CallMemory *memory = nullptr);
    Admission admitNow(const Call &call, const CallSource &source, const std::optional<Error> &flaw,
                       Counting *counting = nullptr);
    Result<EntryId> record(const Call &call, const Admission &admission, const CallSource &source,
                           Counting *counting);
    Result<> recordAnswer(Admission &admission, const CallSource &source, bool withdraw);

    /// Runs `work` under the write lock, with the counts ready for this call, which gets its time then.
    Result<> withCounts(Entry &call, const CallSource &source, const std::function<Result<>()> &work);
    Admission admitCounting(Call call, const CallSource &source, const std::optional<Error> &flaw);
    Result<EntryId> recordCounted(Entry entry, std::optional<Presence::Owner> owner,
                                  const Admission &admission, const Counting &counting);
    Result<Admission> checkCounting(const Call &call);
    /// Why a call that a person has allowed is denied by now, if it is.
    Result<std::optional<std::string>> checkAgain(const Call &call);

    Admission cannotDecide(const Call &call, const CallSource &source, const Error &cause);
    Admission fallBack(Error cause, bool enforcing) const;
    Admission logFallback(const Call &call, const CallSource &source, Admission admission);

    StoreFolder m_folder;
    std::optional<Store> m_store;
    std::unique_ptr<const Current> m_current;
    std::optional<Presence> m_presence;
    std::optional<Presence::Owner> m_owner;
    Milliseconds m_lockTimeout = defaultLockTimeout;
    bool m_holdsLock = false; ///< So the rules cannot change.
    std::unique_ptr<CountStore> m_counts; ///< While it holds the lock, if any rule looks back.
    Strings m_uncommittedFallbacks; ///< Lines for the FallbackLog, which count only if together() succeeds.
    std::unordered_map<std::string, Timestamp> m_lastSeen;
};

} // namespace tw
