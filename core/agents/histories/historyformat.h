#pragma once

#include "core/audit/outcome.h"
#include "core/audit/scrubber.h"

#include <functional>
#include <memory>

namespace tw {

/// What a reader gets besides the records.
struct HistoryContext {
    const Scrubber &scrubber;
    std::function<void(ImportedCall)> sink;
    // For a log that names no session or has no times.
    std::string path;
    Timestamp fileTime;
};

/// Turns the records of one history file into calls and session events. One object reads one file.
class HistoryReader {
public:
    virtual ~HistoryReader() = default;

    /// Takes the next record: a line, an item of an array, or a whole document. A failure marks that
    /// record as broken, and reading goes on.
    virtual Result<> read(json::Value record) = 0;
    /// Hands over the calls that still wait for a result. If the file `isLive`, it may yet come.
    virtual void flush([[maybe_unused]] bool isLive) {}
    /// Whether, after the first record, it can go on at any later one and give the same rows from there.
    virtual bool canSkip() const { return false; }
    /// For one that cannot: what it must know of the records so far to go on from here another time.
    virtual json::Value position() const { return {}; }
    /// Returns whether the records up to that position can now be passed over.
    virtual bool resume(const json::Value & /*position*/) { return canSkip(); }
};

// The histories that are no one agent's. Each gives null if the record is not of its kind.
std::unique_ptr<HistoryReader> messageLogReader(const json::Value &firstRecord,
                                                const HistoryContext &context);
std::unique_ptr<HistoryReader> toolwardenHistoryReader(const json::Value &firstRecord,
                                                       const HistoryContext &context);

} // namespace tw
