#pragma once

#include "core/json/value.h"
#include "core/store/store.h"

#include <map>

namespace tw {

struct Hits {
    std::int64_t count = 0;
    std::optional<Timestamp> last;
};

/// Counts the recorded calls that each policy decided, also under an earlier name.
class HitCounter {
public:
    using ByPolicy = std::map<std::string, Hits>;

    /// Reads only what has been recorded since the last time.
    Result<ByPolicy> update(Store &store);

private:
    void follow(const json::Value &before, const json::Value &after);
    EntryId m_counted{};
    ByPolicy m_hits;
    std::map<std::string, json::Value> m_removed; ///< Each policy as it last stood.
};

} // namespace tw
