#pragma once

#include "core/audit/entry.h"
#include "core/store/storefolder.h"

namespace tw {

struct FallbackSummary {
    std::int64_t calls = 0;
    bool isFull = false; ///< Later calls have left no line.
    Timestamp lastTime;
    std::string lastCause;

    /// One sentence for the user.
    std::string describe() const;
};

/// The calls that got an answer but no row, because they could not be decided or recorded. It is a plain file
/// of Toolwarden's JSON Lines, so that it works when the database does not, and can be imported later.
class FallbackLog {
public:
    explicit FallbackLog(const StoreFolder &folder)
        : m_path(folder.fallbackLog())
    {
    }

    /// Sets room aside, so that the first few hundred lines fit on a full disk.
    void preallocate() const;

    /// The entry must have been through a Scrubber. Long arguments are left out.
    static std::string lineOf(Entry entry);
    /// A signal handler may call this.
    void append(std::string_view line) const;

    const std::string &path() const { return m_path; }
    std::int64_t size() const;
    /// Nothing if it is empty.
    std::optional<FallbackSummary> summary() const;
    /// Empties it, and returns true, unless it has grown from that size.
    Result<bool> clearIfSizeIs(std::int64_t bytes) const;

private:
    std::string m_path;
};

} // namespace tw
