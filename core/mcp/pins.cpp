#include "core/mcp/pins.h"

#include "core/audit/fileedit.h"
#include "core/audit/observedchange.h"
#include "core/base/unicode.h"
#include "core/json/write.h"
#include "core/platform/clock.h"
#include "core/store/trail/ledger.h"
#include "core/store/trail/notelog.h"

namespace tw::mcp {
namespace {

/// Equal for values that differ only in the order of members and the spelling of numbers.
json::Value canonical(const json::Value &value)
{
    if (value.isNumber())
        return value.number()->canonical();
    if (value.isArray()) {
        json::Array items;
        std::ranges::transform(value.items(), std::back_inserter(items), canonical);
        return items;
    }
    if (!value.isObject())
        return value;
    json::Object members;
    for (const json::Member &member : value.members())
        members.push_back({member.key, canonical(member.value)});
    std::ranges::sort(members, {}, &json::Member::key);
    return members;
}

/// Icons and `_meta` are for the client, and are not given to the model.
json::Value comparedPartOf(const json::Value &definition)
{
    if (!definition.isObject())
        return definition;
    json::Object members(definition.members().begin(), definition.members().end());
    std::erase_if(members, [](const json::Member &each) { return isOneOf(each.key, {"icons", "_meta"}); });
    return canonical(std::move(members));
}

/// With the line breaks of its description as such, so that a diff shows which line has changed.
std::string readableText(const json::Value &definition)
{
    return definition.isString() ? std::string(definition.text())
                                 : json::unescaped(json::writeIndented(comparedPartOf(definition)));
}

/// What one comparison has found to record.
struct News {
    Strings added;
    json::Object before;
    json::Object after;
};

Result<std::optional<json::Value>> compareOne(PinStore &pins, const std::string &server, const Offer &offer,
                                              News &news)
{
    TW_ASSIGN(std::optional<Pin> pin, pins.find(server, offer.tool));
    if (!pin) {
        pin = Pin{server, offer.tool, offer.definition, now()};
        if (offer.definition != "")
            news.added.push_back(nameOfPin(*pin));
        TW_TRY(pins.save(*pin));
        return std::nullopt;
    }
    if (isSameDefinition(pin->definition, offer.definition)) {
        if (std::exchange(pin->changedAt, {}))
            TW_TRY(pins.save(*pin));
        return std::nullopt;
    }
    const bool isKnown = isSameDefinition(pin->changed, offer.definition);
    if (!isKnown && std::ranges::count(news.after, nameOfPin(*pin), &json::Member::key) == 0) {
        news.before.push_back({nameOfPin(*pin), comparedPartOf(pin->definition)});
        news.after.push_back({nameOfPin(*pin), comparedPartOf(offer.definition)});
    }
    if (!isKnown || !pin->changedAt) {
        pin->changed = offer.definition;
        pin->changedAt = now();
        TW_TRY(pins.save(*pin));
    }
    return pin->definition;
}

} // namespace

bool isSameDefinition(const json::Value &a, const json::Value &b)
{
    return comparedPartOf(a) == comparedPartOf(b);
}

Result<std::vector<std::optional<json::Value>>> compareWithPins(Store &store, const Scrubber &scrubber,
                                                                const std::string &server,
                                                                std::span<const Offer> offers)
{
    const auto record = [&](std::string_view action, json::Object details) {
        return Ledger(store).appendAdmin(Actor::currentUser(mcpSource), std::string(action), server,
                                         valueOf(scrubber.json(std::move(details))));
    };
    std::vector<std::optional<json::Value>> pinned;
    TW_TRY(store.transaction([&]() -> Result<> {
        PinStore pins(store);
        News news;
        for (const Offer &offer : offers) {
            TW_ASSIGN(pinned.emplace_back(), compareOne(pins, server, offer, news));
        }
        if (!news.added.empty())
            TW_TRY(record("mcp.pin", {{"tools", news.added}}));
        if (!news.after.empty())
            TW_TRY(record(toolChange, {{"before", news.before}, {"after", news.after}}));
        return {};
    }));
    return pinned;
}

Result<> acceptChanges(Store &store, const Actor &actor, std::span<const Pin> shown)
{
    return store.transaction([&]() -> Result<> {
        PinStore pins(store);
        std::map<std::string, Strings> accepted;
        for (const Pin &seen : shown) {
            TW_ASSIGN(const std::optional<Pin> pin, pins.find(seen.server, seen.tool));
            if (!pin || !pin->awaitsAcceptance() || !isSameDefinition(pin->changed, seen.changed))
                return fail(ErrorCode::Conflict, quote(nameOfPin(seen)) + " of " + quote(seen.server)
                                                     + " is no longer as it was shown; look at it again");
            TW_TRY(pins.save({pin->server, pin->tool, pin->changed, now()}));
            accepted[pin->server].push_back(nameOfPin(*pin));
        }
        for (const auto &[server, tools] : accepted) {
            TW_TRY(Ledger(store).appendAdmin(actor, "mcp.accept", server, json::Object{{"tools", tools}}));
            TW_ASSIGN(const std::vector<Pin> rest, pins.all(server));
            if (std::ranges::none_of(rest, &Pin::awaitsAcceptance))
                TW_TRY(NoteLog(store).closeChangeFinding(actor, toolChange, server));
        }
        return {};
    });
}

std::string nameOfPin(const Pin &pin)
{
    return pin.tool.empty() ? "(instructions)" : pin.tool;
}

const char *stateOfPin(const Pin &pin)
{
    return pin.awaitsAcceptance() ? "changed" : pin.changed.isNull() ? "pinned" : "changed back";
}

std::string describePin(const Pin &pin)
{
    const std::string pinned = readableText(pin.definition);
    return visibleCommand(
        pin.changed.isNull() ? pinned : withContext(diffLines(pinned, readableText(pin.changed)), 3));
}

json::Object toJson(const Pin &pin)
{
    const bool isChanged = pin.awaitsAcceptance();
    return {{"server", pin.server},
            {"tool", nameOfPin(pin)},
            {"state", stateOfPin(pin)},
            {"pinned_at", formatTimestamp(pin.pinnedAt)},
            {"definition", pin.definition},
            {"changed_at", known(isChanged ? formatTimestamp(*pin.changedAt) : "")},
            {"changed", pin.changed},
            {"diff", known(pin.changed.isNull() ? "" : describePin(pin))}};
}

} // namespace tw::mcp
