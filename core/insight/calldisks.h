#pragma once

#include "core/audit/entry.h"
#include "core/base/filesystem.h"
#include "core/store/storeview.h"

#include <map>
#include <memory>

namespace tw {

/// The disks that recorded calls are judged on. A hub's own says nothing about its machines' calls, and of
/// theirs it knows only each user's home folder.
class CallDisks {
public:
    static Result<CallDisks> of(Store &store);

    bool hasMachines() const { return !m_homes.empty(); }
    /// Nothing for a call that was made here.
    OptionalText reportedHomeOf(const Entry &call) const;
    /// What `~` stands for.
    std::string homeOf(const Entry &call) const;
    /// For one thread.
    std::unique_ptr<const FileSystem> diskOf(const Entry &call) const;

private:
    std::map<std::pair<std::string, std::string>, std::string> m_homes; ///< By machine and user.
};

} // namespace tw
