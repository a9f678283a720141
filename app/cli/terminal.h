#pragma once

#include "core/base/result.h"
#include "core/json/value.h"

// All output goes through here, so that recorded text never reaches a terminal with its control
// characters intact.

namespace tw::cli {

void printLine(std::string_view text);
/// Keeps the line breaks.
void printLines(std::string_view text);
/// At once, and without adding a line end.
void printStreamed(std::string_view text);
/// A line of standard input; nothing at its end.
std::optional<std::string> readAnswer();
/// Asks, and reads a line of standard input. Anything but a yes is a no.
bool confirm(std::string_view question, bool atEndOfInput = false);
/// For JSON that json::write or toJsonLine made, which escape such characters themselves.
void printJsonText(std::string_view text);
void printJson(const json::Value &value);

/// Padded with spaces to `width` characters.
std::string padded(std::string_view text, std::size_t width);

void printError(std::string_view message);
void printWarning(std::string_view message);
/// A remark on standard error that is not part of the answer.
void printNote(std::string_view message);

Result<> flushOutput();

/// The answer of a command that lists: JSON Lines, or a table.
class Listing {
public:
    Listing(bool asJson, Strings headings, std::string whenEmpty)
        : m_asJson(asJson)
        , m_rows{std::move(headings)}
        , m_whenEmpty(std::move(whenEmpty))
    {
    }

    void add(const json::Value &object, Strings row);
    void print() const;

private:
    bool m_asJson;
    std::vector<Strings> m_rows;
    std::string m_whenEmpty;
};

/// A line on standard error that is redrawn in place, if that is a terminal.
class ProgressLine {
public:
    explicit ProgressLine(std::string label)
        : m_label(std::move(label))
    {
    }
    ~ProgressLine() { clear(); }
    ProgressLine(const ProgressLine &) = delete;
    ProgressLine &operator=(const ProgressLine &) = delete;

    /// A total of 0 is unknown.
    void show(std::int64_t done, std::int64_t total = 0);
    void clear();

private:
    std::string m_label;
    std::string m_shown;
};

} // namespace tw::cli
