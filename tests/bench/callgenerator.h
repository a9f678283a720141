#pragma once

#include "core/base/timestamp.h"
#include "core/json/value.h"

#include <random>

namespace tw::bench {

struct GeneratedCall {
    Timestamp time;
    std::string agent;
    std::string session;
    std::string project;
    std::string id;
    std::string function;
    json::Value input;
    std::string output;
    bool failed = false;
    std::int64_t durationMs = 0;
};

/// Calls as a coding agent makes them, in sessions. The last tenth is old history, imported late.
///
/// Sizes follow real transcripts: most results are a few hundred bytes, a few are tens of kilobytes and hold
/// most of the text, and a row averages 3.4 KB.
class CallGenerator {
public:
    static constexpr std::int64_t callsPerSession = 200;

    explicit CallGenerator(std::int64_t rows)
        : m_rows(rows)
    {
    }

    GeneratedCall next();

    /// A line of Toolwarden's JSON Lines.
    static std::string asRow(const GeneratedCall &call);
    /// The records of a Claude Code transcript, which holds each result twice.
    std::string asTranscript(const GeneratedCall &call);

private:
    std::size_t below(std::size_t limit) { return m_random() % limit; }
    const std::string &pick(const Strings &items);
    std::string token(std::size_t length, std::string_view alphabet = "0123456789abcdef");
    std::string uuid();
    std::string path();
    std::string identifier();
    std::size_t sizeAround(double median);
    std::string prose(std::size_t bytes);
    std::string code(std::size_t bytes, bool isNumbered);
    void startSession();
    void chooseTool(GeneratedCall &call);

    std::int64_t m_rows;
    std::int64_t m_row = 0;
    std::mt19937_64 m_random{2026};
    GeneratedCall m_session;
};

} // namespace tw::bench
