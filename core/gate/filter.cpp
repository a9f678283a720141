#include "core/gate/filter.h"

#include "core/json/write.h"

namespace tw {

Result<CallFilter> CallFilter::admit(Gate &gate, std::string_view text,
                                     const std::optional<std::string> &allowlist, const Call &origin)
{
    TW_ASSIGN(std::vector<ToolCall> toolCalls, readToolCalls(text));
    CallFilter filter;
    filter.m_source = FilterSource{allowlist};
    for (ToolCall &toolCall : toolCalls) {
        Call call = origin;
        call.function = toolCall.name;
        call.input = std::move(toolCall.input);
        call.callId = toolCall.id;
        Admission admission = gate.admit(call, filter.m_source, toolCall.flaw);
        filter.m_calls.emplace_back(std::move(toolCall), std::move(admission));
    }
    return filter;
}

bool CallFilter::settle(Gate &gate, bool withdraw)
{
    bool isSettled = true;
    for (auto &[call, admission] : m_calls) {
        gate.settle(admission, m_source, withdraw);
        isSettled &= !admission.deadline;
    }
    return isSettled;
}

std::string CallFilter::toJsonText(bool withErrors) const
{
    Strings allowed;
    json::Array errors;
    for (const auto &[call, admission] : m_calls) {
        if (admission.proceed)
            allowed.push_back(call.text);
        else
            errors.push_back(errorResultFor(call, describeRefusal(admission.decision)));
    }
    const std::string calls = '[' + joined(allowed, ",") + ']';
    return withErrors ? R"({"allowed":)" + calls + R"(,"errors":)" + json::write(errors) + '}' : calls;
}

std::vector<Error> CallFilter::problems() const
{
    std::vector<Error> problems;
    for (const auto &[call, admission] : m_calls) {
        if (admission.problem)
            problems.push_back(*admission.problem);
    }
    return problems;
}

} // namespace tw
