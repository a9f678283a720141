#pragma once

#include "core/agents/histories/historyformat.h"

#include <deque>
#include <map>
#include <set>

namespace tw {

/// When a call was made, as far as its history says.
struct CallTime {
    CallTime(std::optional<Timestamp> stated, bool approximate = false)
        : time(stated)
        , isApproximate(approximate)
    {
    }

    std::optional<Timestamp> time;
    bool isApproximate; ///< It is that of an earlier record, or of the file.
};

std::optional<Timestamp> timeOfMilliseconds(const json::Value &since1970);

/// For histories in which a call and its result are records apart. A call is held until its result
/// comes, so that most are written once.
class PairingReader : public HistoryReader {
public:
    void flush(bool isLive) override;

protected:
    explicit PairingReader(HistoryContext context)
        : m_context(std::move(context))
    {
    }

    const HistoryContext &context() const { return m_context; }

    /// Fails for a call without a name or a time. A call that is already waiting stays as it is.
    Result<> addCall(Call call, const CallTime &time, ImportedCall::Match match);
    /// For a call whose id the reader has made up. A hook's row for it would lie within `span`.
    Result<> addUnnumberedCall(Call call, const CallTime &time, const TimeSpan &span, ToolReport report);
    void addReport(std::string id, ToolReport report);

    bool isWaiting(const std::string &id) { return findWaiting(id) != m_waiting.end(); }

    // `origin` has the agent, session and folder. A subagent's events are passed over, since no person has a
    // part in them.
    void addEvent(SessionEvent event, const Call &origin, const CallTime &time, std::string_view text = {});
    /// Takes what the person typed of a user's message. The first also starts its session.
    void addPrompt(const Call &origin, const json::Value &content, const CallTime &time);
    /// The model's text is the reply only if it `endsTurn`, or no call follows it before the next prompt.
    void addText(const Call &origin, const json::Value &content, const CallTime &time, bool endsTurn = false);

    /// An id that is not a provider's may be used again for another call.
    static ImportedCall::Match matchFor(const Call &call);

private:
    struct HeldText {
        Call origin;
        std::string text;
        CallTime time;
    };

    Result<Entry> entryOf(Call call, const CallTime &time);
    void releaseText(const std::string &session);
    void applyReport(ToolReport report, Entry &entry) const;
    std::deque<ImportedCall>::iterator findWaiting(const OptionalText &id);

    HistoryContext m_context;
    std::deque<ImportedCall> m_waiting;
    std::map<std::string, HeldText> m_heldTexts; ///< By session.
    std::set<std::string> m_startedSessions;
    std::map<std::size_t, std::size_t>
        m_untimedEvents; ///< How many there were, by the hash of their content.
};

/// Arguments that came as a string of JSON. What is not a JSON object stays as it is.
json::Value decodedArguments(const json::Value &arguments);

} // namespace tw
