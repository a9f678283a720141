#pragma once

#include "core/audit/outcome.h"
#include "core/audit/redactor.h"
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
    {
    }

    /// A value that is too large keeps its structure if cutting its long strings is enough.
    std::optional<JsonText> json(json::Value value) const;
    std::optional<JsonText> output(const OutputCapture &capture) const;
    void scrub(std::string &text) const;
    /// Scrubs each plain-text field.
    void scrub(Entry &entry) const;

    /// The call's own fields. Tags that it leaves out are unknown.
    Entry entryOf(Call call) const;
    Outcome outcomeOf(ToolReport report) const;

    /// Rewrites the reason so that it quotes no secret.
    void scrubReason(Decision &decision, const json::Value &input) const;

private:
    Redactor m_redactor;
};

} // namespace tw
