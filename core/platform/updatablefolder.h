#pragma once

#include "core/base/result.h"

#include <filesystem>

namespace tw {

/// A folder, such as a skill's, and the two that an update keeps aside: the previous files while it runs, and
/// its own after it has stopped. They are a level further down, where no agent looks for skills.
class UpdatableFolder {
public:
    explicit UpdatableFolder(const std::string &path);

    bool hasStoppedUpdate() const;

    /// Puts the previous files aside. The folder then holds what a stopped update had reached, with
    /// `resume`, or else a copy of them.
    Result<> beginUpdate(bool resume) const;
    Result<> finishUpdate() const;
    /// Brings the previous files back, if an update has put them aside. Also after a crash.
    Result<> abandonUpdate() const;

    Result<> remove() const;

private:
    std::filesystem::path m_path;
    std::filesystem::path m_previous;
    std::filesystem::path m_stopped;
};

} // namespace tw
