#pragma once

#include "core/store/trail/calllog.h"

namespace tw {

struct ImportReport {
    MergeCounts calls;
    std::int64_t files = 0; ///< That were recognised and read.
    std::int64_t filesWithoutCalls = 0; ///< Of those.
    std::int64_t filesUnchanged = 0; ///< Not read, and not among `files`.
    std::int64_t brokenLines = 0;
    Strings brokenLineNotes; ///< The first few, each with file, line and cause.
    Strings refusals; ///< Named paths that could not be imported, each with the cause.
    Strings skipped; ///< Files in a named folder that could not be, likewise.

    /// "Imported 25 calls from 1 file; 3 were already there."
    std::string describe() const;
    /// Refusals, skipped files and broken lines, one to a line.
    Strings notes() const;
};

using ImportProgress = std::function<void(std::int64_t bytesDone, std::int64_t bytesTotal)>;

constexpr std::string_view emptyFolderCause = "the folder holds no history files";

enum class Reread { All, OnlyChanged };

/// Reads history files, and those under folders, finding the format of each. A file that is
/// not recognised or a line that is broken goes into the report; only trouble with the store, or a stop
/// request on its database, is a failure. What was imported until then stays.
Result<ImportReport> importHistories(Store &store, const Strings &paths, const ImportProgress &progress = {},
                                     Reread reread = Reread::All);

/// Moves the calls in the store's FallbackLog into the trail, and returns how many rows that added.
Result<std::int64_t> importFallbacks(Store &store);

} // namespace tw
