#include "core/gate/filter.h"

#include "core/agents/toolcalls.h"
#include "core/json/write.h"

namespace tw {

std::string FilteredCalls::toJsonText(bool withErrors) const
{
    const std::string calls = '[' + joined(allowed, ",") + ']';
    return withErrors ? R"({"allowed":)" + calls + R"(,"errors":)" + json::write(errorResults) + '}' : calls;
}

Result<FilteredCalls> filterToolCalls(Gate &gate, std::string_view text,
                                      const std::optional<std::string> &allowlist, const Call &origin)
{
    TW_ASSIGN(std::vector<ToolCall> toolCalls, readToolCalls(text));
    const Passage passage{.source = "filter", .allowlist = allowlist, .recordOnlyRefusals = true};
    FilteredCalls filtered;
    for (ToolCall &toolCall : toolCalls) {
        Call call = origin;
        call.function = toolCall.name;
        call.input = std::move(toolCall.input);
        call.callId = toolCall.id;
        const Admission admission = gate.admit(call, passage, toolCall.flaw);
        if (admission.problem)
            filtered.problems.push_back(*admission.problem);
        if (admission.proceed)
            filtered.allowed.push_back(std::move(toolCall.text));
        else
            filtered.errorResults.push_back(errorResultFor(toolCall, describeRefusal(admission.decision)));
    }
    return filtered;
}

} // namespace tw
