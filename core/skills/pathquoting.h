#pragma once

#include "core/base/result.h"

#include <vector>

namespace tw {

/// A stretch of a command: shell text as its author wrote it, or a path that a variable has put there.
struct CommandPiece {
    std::string text;
    bool isPath = false;
};

/// The command, with each path quoted as its place needs. It fails where no quoting would keep the meaning,
/// as in text that a second shell reads.
Result<std::string> joinedWithPathsQuoted(const std::vector<CommandPiece> &pieces);

} // namespace tw
