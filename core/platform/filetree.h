#pragma once

#include "core/base/result.h"
#include "core/base/strings.h"

#include <map>

namespace tw {

struct TreeFile {
    enum class Type { Plain, Program, Link };

    Type type = Type::Plain;
    std::string bytes; ///< For a link, its target.
    bool isPrivate = false; ///< Only its owner may read it.

    bool operator==(const TreeFile &) const = default;
};

/// A folder's files in memory, by their paths within it.
using FileTree = std::map<std::string, TreeFile>;

/// Without the files and folders of those names, except for the paths in `anyway`. It follows no link, and
/// fails for a device or a pipe.
Result<FileTree> readFileTree(const std::string &folder, std::initializer_list<std::string_view> passedOver,
                              const Strings &anyway = {});
/// Removes the `obsolete` files and writes the others, never through a link.
Result<> writeFileTree(const std::string &folder, const FileTree &files, const Strings &obsolete);

} // namespace tw
