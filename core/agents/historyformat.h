#pragma once

#include "core/audit/outcome.h"
#include "core/audit/scrubber.h"

#include <functional>
#include <memory>

namespace tw {

using CallSink = std::function<void(ImportedCall)>;

/// Turns the records of one history file into calls. One object reads one file.
class HistoryReader {
public:
    virtual ~HistoryReader() = default;

    /// Takes the next record. A failure marks that record as broken, and reading goes on.
    virtual Result<> read(json::Value record) = 0;
    /// Hands over the calls that were still waiting for a result.
    virtual void finish() {}
};

struct HistoryFormat {
    std::string_view name;
    bool (*recognises)(const json::Value &record);
    std::unique_ptr<HistoryReader> (*makeReader)(const Scrubber &scrubber, CallSink sink);
};

HistoryFormat claudeHistoryFormat();
HistoryFormat toolwardenHistoryFormat();

} // namespace tw
