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
        std::vector<Admission> admissions;
        for (const Call &call : toolCall.calls(origin))
            admissions.push_back(gate.admit(call, filter.m_source, toolCall.flaw));
        filter.m_calls.emplace_back(std::move(toolCall), std::move(admissions));
    }
    return filter;
}

bool CallFilter::settle(Gate &gate, bool withdraw)
{
    bool isSettled = true;
    for (auto &[call, admissions] : m_calls) {
        const bool isRefused = std::ranges::any_of(
            admissions, [](const Admission &each) { return !each.proceed && !each.deadline; });
        for (Admission &admission : admissions) {
            gate.settle(admission, m_source, withdraw || isRefused);
            isSettled &= !admission.deadline;
        }
    }
    return isSettled;
}

std::string CallFilter::toJsonText(bool withErrors) const
{
    Strings allowed;
    json::Array errors;
    for (const auto &[call, admissions] : m_calls) {
        const Admission &strictest = *std::ranges::max_element(admissions, {}, [](const Admission &each) {
            return each.proceed ? -1 : strictnessOf(each.decision.action);
        });
        if (strictest.proceed)
            allowed.push_back(call.text);
        else
            errors.push_back(errorResultFor(call, describeRefusal(strictest.decision)));
    }
    const std::string calls = '[' + joined(allowed, ",") + ']';
    return withErrors ? R"({"allowed":)" + calls + R"(,"errors":)" + json::write(errors) + '}' : calls;
}

std::vector<Error> CallFilter::problems() const
{
    std::vector<Error> problems;
    for (const auto &[call, admissions] : m_calls) {
        for (const Admission &admission : admissions) {
            if (admission.problem)
                problems.push_back(*admission.problem);
        }
    }
    return problems;
}

} // namespace tw
