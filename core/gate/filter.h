#pragma once

#include "core/gate/callsource.h"
#include "core/gate/gate.h"
#include "core/gate/toolcalls.h"

namespace tw {

/// The tool calls of a JSON array on their way through the gate. The refused ones are recorded.
class CallFilter {
public:
    /// They are held to `allowlist` too. `origin` gives the caller, session and so on.
    static Result<CallFilter> admit(Gate &gate, std::string_view text,
                                    const std::optional<std::string> &allowlist, const Call &origin);

    /// As Gate::settle, for each of them. True once none is waiting.
    bool settle(Gate &gate, bool withdraw = false);

    /// The allowed calls as an array, each exactly as it was written. With errors, an object that also
    /// has one for each refused call, in its provider's shape.
    std::string toJsonText(bool withErrors) const;
    std::vector<Error> problems() const;

private:
    CallSource m_source;
    std::vector<std::pair<ToolCall, std::vector<Admission>>> m_calls; ///< It passes if all of them do.
};

} // namespace tw
