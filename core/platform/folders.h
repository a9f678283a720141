#pragma once

#include "core/base/result.h"
#include "core/base/strings.h"

#include <QTemporaryDir>

#include <filesystem>
#include <functional>

namespace tw {

// These give whole paths in order of name, and pass over hidden ones.
/// Only the last step of the pattern may have wildcards.
Strings filesMatching(const std::string &pattern);
Strings foldersIn(const std::string &folder);

/// At any depth, hidden ones too, and in no order. Folders that may not be read are passed over.
Result<Strings> filesUnder(const std::string &folder,
                           const std::function<bool(const std::filesystem::path &)> &isWanted);

/// A failure shows when the file is written.
void createFoldersFor(const std::string &file);

/// It is removed with all that it holds.
class TemporaryFolder {
public:
    std::string path() const { return m_folder.path().toStdString(); }

private:
    QTemporaryDir m_folder;
};

} // namespace tw
