#pragma once

#include "core/json/value.h"
#include "core/platform/file.h"
#include "core/store/storeview.h"

#include <map>

namespace tw {

/// How much of a history file is in the trail.
struct ImportMark {
    FileStatus
        file; ///< As it was before it was read. Without a time, its last calls may have had no end yet.
    std::int64_t endHash = 0; ///< Of the bytes before that size; 0 unless they end a line.
    std::int64_t reading = 0; ///< Changes whenever reading the same file would give other rows.
    json::Value position; ///< Its reader's, at that size.
};

/// Spares reading a history again. Without a mark, a file is read whole, which adds nothing twice.
class ImportMarks : public StoreView {
public:
    using StoreView::StoreView;
    using ByPath = std::map<std::string, ImportMark>;

    Result<ByPath> all();
    Result<std::optional<ImportMark>> of(const std::string &path);
    Result<> set(const ByPath &marks);

private:
    Result<ByPath> select(const std::optional<std::string> &path);
};

} // namespace tw
