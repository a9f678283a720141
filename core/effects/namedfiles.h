#pragma once

#include "core/json/value.h"

namespace tw {

/// The files that a call's arguments name, as they are written.
struct NamedFiles {
    static constexpr std::size_t limit = 20'000;

    Strings paths;
    std::vector<std::size_t> removed; ///< The indexes of those that a patch deletes or moves away.
    std::string doubt; ///< Why there may be others.
};

/// From the usual arguments for files, from `file:` URLs and from patches. A shell's `command` is left out.
NamedFiles filesNamedBy(std::string_view function, const json::Value &input, bool isShell);

/// From a patch in the format of Codex's `apply_patch`, with the looser forms that Hermes accepts.
NamedFiles filesOfPatch(std::string_view patch);

/// Whether a program or a tool of this name applies such patches.
bool appliesPatches(std::string_view name);

/// Nothing unless the text is a `file:` URL.
std::optional<std::string> pathOfFileUrl(std::string_view text);

} // namespace tw
