#pragma once

#include "core/audit/outcome.h"
#include "core/audit/redactor.h"
#include "core/audit/sessionevent.h"
#include "core/base/sha256.h"

namespace tw {

constexpr std::size_t maxFieldBytes = std::size_t(1) << 20;

/// Starts the note that stands where the middle of a long text was.
constexpr std::string_view cutMark = "[cut by Toolwarden: ";

/// Collects a stream of any length in bounded memory: its start, its end, its size and its hash.
class OutputCapture {
public:
    void append(std::string_view bytes);

private:
    friend class Scrubber;

    std::string m_start;
    std::string m_end;
    std::int64_t m_size = 0;
    Sha256 m_hash;
};

/// Makes outside text fit to store: valid UTF-8, without secrets, and within maxFieldBytes.
/// A longer text keeps its start and end, with its size and SHA-256 between them.
class Scrubber {
public:
    explicit Scrubber(const Settings &settings)
        : m_redactor(settings)
        , m_redacts(settings.redact)
        , m_keepsPrompts(settings.recordPrompts)
    {
    }

    /// A value that is too large keeps its structure if cutting its long strings is enough.
    std::optional<JsonText> json(json::Value value) const;
    void scrub(std::string &text) const;
    /// Scrubs each plain-text field.
    void scrub(Entry &entry) const;

    /// The call's own fields. Tags that it leaves out are unknown.
    Entry entryOf(Call call) const;
    /// Nothing if it has no session, or is a prompt or a reply that is blank or is not to be recorded.
    std::optional<Entry> entryOf(SessionEvent event, const Call &origin, std::string_view text) const;
    bool keeps(Kind kind) const { return m_keepsPrompts || (kind != Kind::Prompt && kind != Kind::Reply); }

    Outcome outcomeOf(ToolReport report) const;
    // Each of these also notes the kinds of the secrets that were there.
    void setResult(Outcome &outcome, const json::Value &result) const;
    void setResult(Outcome &outcome, const OutputCapture &capture) const;
    void scrubError(Outcome &outcome) const;

    /// Rewrites the reason so that it quotes no secret.
    void scrubReason(Decision &decision, const json::Value &input) const;

private:
    std::optional<JsonText> output(const OutputCapture &capture) const;
    /// Whether text that has been scrubbed may have held a secret, and so is worth a second search.
    bool mayHaveHadSecret(std::string_view scrubbed) const;

    Redactor m_redactor;
    bool m_redacts;
    bool m_keepsPrompts;
};

} // namespace tw
