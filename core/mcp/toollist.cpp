#include "core/mcp/toollist.h"

#include "core/policy/toolkinds.h"
#include "core/rules/localfacts.h"

#include <set>

namespace tw::mcp {

Call ToolList::callTo(std::string_view tool) const
{
    Call call = m_origin;
    identifyMcpTool(call, m_origin.target, trimmed(tool).empty() ? unnamedFunction : tool);
    return call;
}

Result<std::vector<std::optional<json::Value>>> ToolList::compare(std::span<const Offer> offers)
{
    constexpr std::string_view place = "the server's definitions cannot be compared with their pins";
    TW_TRY(m_gate.decider().within(place));
    return compareWithPins(m_gate.store(), m_gate.scrubber(), m_origin.target, offers).within(place);
}

ToolList::Shown ToolList::howToShow(const Decider &decider, const std::string &name, bool differs) const
{
    if (!decider.rules().enforcesAnything())
        return Shown::AsOffered;
    // Hiding is a courtesy; each call is decided all the same.
    return !decider.couldProceed(callTo(name), currentFacts()) ? Shown::Hidden
           : differs                                           ? Shown::AsPinned
                                                               : Shown::AsOffered;
}

Result<json::Value> ToolList::screenPage(const json::Value &result)
{
    std::vector<Offer> offers;
    for (const json::Value &tool : result["tools"].items())
        offers.push_back({callTo(tool["name"].text()).function, tool});
    TW_ASSIGN(const auto pinned, compare(offers));
    TW_ASSIGN(const Decider *decider, m_gate.decider());

    json::Array shown;
    std::set<std::string> changed;
    for (std::size_t i = 0; i < offers.size(); ++i) {
        const auto &[name, definition] = offers[i];
        const Shown how = howToShow(*decider, name, pinned[i].has_value());
        if (how != Shown::Hidden)
            shown.push_back(how == Shown::AsPinned ? *pinned[i] : definition);
        // A tool that is listed twice has changed if either entry has.
        if (!changed.contains(name))
            m_tools[name] = {definition, pinned[i].has_value(), how};
        if (pinned[i])
            changed.insert(name);
    }
    if (std::ranges::equal(shown, result["tools"].items()))
        return result;
    // Another client behind the same cache may have other rules.
    return (result.find("cacheScope") ? result.with("cacheScope", "private") : result)
        .with("tools", std::move(shown));
}

Result<json::Value> ToolList::screenInstructions(const json::Value &result)
{
    const Offer offer{.definition = result["instructions"].isNull() ? "" : result["instructions"]};
    TW_ASSIGN(const auto pinned, compare({&offer, 1}));
    TW_ASSIGN(const Decider *decider, m_gate.decider());
    return pinned.front() && decider->rules().enforcesAnything()
               ? result.with("instructions", *pinned.front())
               : result;
}

Result<bool> ToolList::hasChanged(const std::string &tool)
{
    const auto listed = m_tools.find(tool);
    if (listed == m_tools.end()) {
        // A client may keep a list from an earlier connection.
        TW_TRY(m_gate.decider());
        TW_ASSIGN(const std::optional<Pin> pin, PinStore(m_gate.store()).find(m_origin.target, tool));
        return pin && pin->awaitsAcceptance();
    }
    if (listed->second.differs) {
        const Offer offer{tool, listed->second.definition};
        TW_ASSIGN(const auto pinned, compare({&offer, 1}));
        listed->second.differs = pinned.front().has_value();
    }
    return listed->second.differs;
}

bool ToolList::hasBecomeStale()
{
    const Result<const Decider *> decider = m_gate.decider();
    if (!decider)
        return false;
    bool isStale = false;
    for (auto &[name, tool] : m_tools) {
        const std::optional<Pin> pin =
            tool.differs ? PinStore(m_gate.store()).find(m_origin.target, name).value_or(std::nullopt)
                         : std::nullopt;
        const bool isAccepted = pin && isSameDefinition(pin->definition, tool.definition);
        const Shown how = howToShow(**decider, name, tool.differs && !isAccepted);
        isStale |= std::exchange(tool.shown, how) != how;
    }
    return isStale;
}

} // namespace tw::mcp
