#pragma once

#include "core/gate/gate.h"

namespace tw {

struct FilteredCalls {
    Strings allowed; ///< Each exactly as it was written.
    json::Array errorResults; ///< One for each refused call, in its provider's shape.
    std::vector<Error> problems;

    /// The allowed calls as an array, or with the errors beside them in an object.
    std::string toJsonText(bool withErrors) const;
};

/// Passes each tool call in a JSON array through the gate, held to `allowlist`, and records the refused
/// ones. `origin` gives the caller, session and so on.
Result<FilteredCalls> filterToolCalls(Gate &gate, std::string_view text,
                                      const std::optional<std::string> &allowlist, const Call &origin);

} // namespace tw
