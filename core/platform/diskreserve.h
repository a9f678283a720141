#pragma once

#include "core/platform/file.h"

namespace tw {

/// Disk space that a store sets aside. On a full disk nothing can be recorded, so enforced rules deny every
/// call, and both ways out, pruning and changing the rules, have to write first.
class DiskReserve {
public:
    explicit DiskReserve(std::string path)
        : m_path(std::move(path))
    {
    }

    /// Grows it to 16 MiB, or to a third of the free space if that is less.
    void refill() const;

    /// Runs `attempt`, which returns a Result, again with more of the reserve while it finds the disk full.
    template<class Attempt>
    auto retryWhileFull(const Attempt &attempt) const
    {
        for (;;) {
            if (auto outcome = attempt();
                outcome || outcome.error().code != ErrorCode::DiskFull || !release())
                return outcome;
        }
    }

private:
    /// Only a part, since other programs will soon take what is left over. False if it is used up.
    bool release() const;

    std::string m_path;
};

} // namespace tw
