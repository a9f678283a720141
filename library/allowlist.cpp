#include <toolwarden/allowlist.h>

#include "core/gate/toolcalls.h"
#include "core/policy/allowlist.h"

#include <mutex>
#include <set>

namespace toolwarden {

struct Allowlist::State {
    OnDenied onDenied = OnDenied::Throw;
    std::string denyMessage;

    std::mutex mutex; ///< Guards the members below.
    std::set<std::string, std::less<>> tools;
    std::set<std::string, std::less<>> denied;
    std::vector<std::string> deniedInOrder;

    /// Nothing if the tool is allowed. A call with a flaw never is.
    std::optional<ToolNotAllowedError> refusalOf(std::string_view name,
                                                 const std::optional<tw::Error> &flaw = std::nullopt)
    {
        constexpr std::size_t maxDeniedNames = 10'000;
        const std::scoped_lock lock(mutex);
        if (!flaw && tools.contains(name))
            return std::nullopt;
        if (denied.size() < maxDeniedNames && denied.emplace(name).second)
            deniedInOrder.emplace_back(name);
        return ToolNotAllowedError(std::string(name),
                                   flaw ? flaw->message : tw::fillDenyMessage(denyMessage, name));
    }

    /// A tool in a namespace is allowed by its own name, or by both with a slash between.
    std::optional<ToolNotAllowedError> refusalOfCall(const tw::ToolCall &call)
    {
        if (call.nameSpace.empty())
            return refusalOf(call.name, call.flaw);
        std::unique_lock lock(mutex);
        const bool isListedBare = !tw::contains(call.name, "/") && tools.contains(call.name);
        lock.unlock();
        return refusalOf(isListedBare ? call.name : call.target() + '/' + call.name, call.flaw);
    }

    bool report(const std::optional<ToolNotAllowedError> &refusal) const
    {
        if (refusal && onDenied == OnDenied::Throw)
            throw ToolNotAllowedError(*refusal);
        return !refusal;
    }
};

namespace {

std::vector<tw::ToolCall> toolCallsIn(std::string_view json)
{
    auto calls = tw::readToolCalls(json);
    if (!calls)
        throw std::invalid_argument("tool calls: " + calls.error().message);
    return std::move(*calls);
}

} // namespace

Allowlist::Allowlist(const std::vector<std::string> &tools, OnDenied onDenied, const std::string &denyMessage)
    : m_state(std::make_shared<State>())
{
    m_state->onDenied = onDenied;
    m_state->denyMessage = denyMessage.empty() ? tw::defaultDenyMessage : denyMessage;
    m_state->tools.insert(tools.begin(), tools.end());
}

bool Allowlist::isAllowed(std::string_view name) const
{
    const std::scoped_lock lock(m_state->mutex);
    return m_state->tools.contains(name);
}

bool Allowlist::check(std::string_view name)
{
    return m_state->report(m_state->refusalOf(name));
}

void Allowlist::require(std::string_view name)
{
    if (const auto refusal = m_state->refusalOf(name))
        throw ToolNotAllowedError(*refusal);
}

bool Allowlist::checkCalls(std::string_view json)
{
    // All are checked before any is reported, so that deniedNames() is complete.
    std::optional<ToolNotAllowedError> first;
    for (const tw::ToolCall &call : toolCallsIn(json)) {
        const auto refusal = m_state->refusalOfCall(call);
        if (!first)
            first = refusal;
    }
    return m_state->report(first);
}

std::string Allowlist::filterCalls(std::string_view json)
{
    tw::Strings allowed;
    for (tw::ToolCall &call : toolCallsIn(json)) {
        if (!m_state->refusalOfCall(call))
            allowed.push_back(std::move(call.text));
    }
    return '[' + tw::joined(allowed, ",") + ']';
}

void Allowlist::add(const std::string &name)
{
    const std::scoped_lock lock(m_state->mutex);
    m_state->tools.insert(name);
}

void Allowlist::remove(std::string_view name)
{
    const std::scoped_lock lock(m_state->mutex);
    m_state->tools.erase(std::string(name));
}

std::vector<std::string> Allowlist::deniedNames() const
{
    const std::scoped_lock lock(m_state->mutex);
    return m_state->deniedInOrder;
}

void Allowlist::resetDenied()
{
    const std::scoped_lock lock(m_state->mutex);
    m_state->denied.clear();
    m_state->deniedInOrder.clear();
}

} // namespace toolwarden
