#pragma once

#include "core/base/strings.h"

#include <functional>

namespace tw {

/// What a decision may know of a disk. It is passed in, so that deciding itself touches nothing.
class FileSystem {
public:
    virtual ~FileSystem() = default;

    /// Of the current user, for an empty name.
    virtual std::optional<std::string> homeOf(const std::string &user) const = 0;
    /// The folders for temporary files, the preferred one first.
    virtual const Strings &tempFolders() const = 0;
    /// Nothing if the file is no link, and empty text if there is no such file.
    virtual std::optional<std::string> linkTargetOf(const std::string &path) const = 0;
    virtual bool isFolder(const std::string &path) const = 0;
    /// The paths in a folder whose names fit a shell's pattern. Each entry that it reads counts `budget`
    /// down.
    virtual Strings glob(const std::string &folder, const std::string &pattern,
                         std::int64_t &budget) const = 0;
    /// The project of a working folder is what `find` says, which a disk that remembers need not ask twice.
    virtual std::string projectOf(const std::string & /*folder*/,
                                  const std::function<std::string()> &find) const
    {
        return find();
    }
};

} // namespace tw
