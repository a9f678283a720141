#pragma once

#include "core/base/ids.h"
#include "core/base/timestamp.h"
#include "core/json/fields.h"
#include "core/json/value.h"
#include "core/store/storeview.h"

#include <map>

namespace tw {

struct Hits {
    std::int64_t count = 0;
    std::optional<Timestamp> last;
};

/// Counts the recorded calls that each policy decided, also under an earlier name.
class HitCounter {
public:
    /// Reads only what has been recorded since this was counted.
    Result<HitCounter> updated(Store &store) const;
    Hits hitsOf(const std::string &policy) const
    {
        return m_hits.contains(policy) ? m_hits.at(policy) : Hits();
    }

private:
    friend json::Fields<HitCounter>;

    void follow(const json::Value &before, const json::Value &after);
    EntryId m_counted{};
    std::map<std::string, Hits> m_hits;
    std::map<std::string, json::Value> m_removed; ///< Each policy as it last stood.
};

} // namespace tw
