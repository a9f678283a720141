#pragma once

#include "core/platform/system.h"

#include <unordered_map>

namespace tw {

/// The disk as one thread first saw it. Recorded calls name the same few folders again and again.
class RememberedDisk : public FileSystem {
public:
    std::optional<std::string> homeOf(const std::string &user) const override
    {
        return user.empty() ? m_home : m_disk.homeOf(user);
    }
    const Strings &tempFolders() const override { return m_disk.tempFolders(); }
    bool isFolder(const std::string &path) const override { return m_disk.isFolder(path); }
    Strings glob(const std::string &folder, const std::string &pattern, std::int64_t &budget) const override
    {
        return m_disk.glob(folder, pattern, budget);
    }

    std::optional<std::string> linkTargetOf(const std::string &path) const override
    {
        if (m_links.size() >= mostKept)
            m_links.clear();
        const auto [link, isNew] = m_links.try_emplace(path);
        return isNew ? link->second = m_disk.linkTargetOf(path) : link->second;
    }

    std::string projectOf(const std::string &folder, const std::function<std::string()> &find) const override
    {
        if (m_projects.size() >= mostKept)
            m_projects.clear();
        const auto [project, isNew] = m_projects.try_emplace(folder);
        return isNew ? project->second = find() : project->second;
    }

private:
    static constexpr std::size_t mostKept = 20'000;

    const FileSystem &m_disk = localFileSystem();
    std::optional<std::string> m_home = m_disk.homeOf({});
    mutable std::unordered_map<std::string, std::optional<std::string>> m_links;
    mutable std::unordered_map<std::string, std::string> m_projects;
};

} // namespace tw
