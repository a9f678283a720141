#pragma once

#include "core/platform/system.h"

#include <optional>

namespace tw {

/// A home folder and the temporary ones, with no files in them.
class EmptyDisk : public FileSystem {
public:
    explicit EmptyDisk(std::string home = homeFolder())
        : m_home(std::move(home))
    {
    }

    std::optional<std::string> homeOf(const std::string &user) const override
    {
        return user.empty() ? std::optional(m_home) : std::nullopt;
    }
    const Strings &tempFolders() const override { return localFileSystem().tempFolders(); }
    std::optional<std::string> linkTargetOf(const std::string &) const override { return ""; }
    bool isFolder(const std::string &) const override { return false; }
    Strings glob(const std::string &, const std::string &, std::int64_t &) const override { return {}; }

private:
    std::string m_home;
};

} // namespace tw
