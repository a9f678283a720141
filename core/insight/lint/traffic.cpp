#include "core/insight/lint/traffic.h"

#include "core/audit/secrets/secrets.h"
#include "core/insight/recordedcall.h"
#include "core/store/search/trail.h"

namespace tw {
namespace {

constexpr std::int64_t recentCallCount = 100'000;
constexpr std::size_t maxArgumentsPerLevel = 256;

/// The shape with the arguments of `value` added; nothing if it has them all. `isPartial` is set if one has
/// to be left out.
std::optional<json::Value> withArguments(const json::Value &shape, const json::Value &value, bool &isPartial)
{
    if (value.text() == redactedMark && !shape.isObject() && shape != value)
        return value;
    std::optional<json::Value> grown;
    const auto addMember = [&](const std::string &key, const json::Value &inner) {
        const json::Value &current = grown ? *grown : shape;
        const json::Value *known = current.find(key);
        if (!known && current.members().size() >= maxArgumentsPerLevel)
            isPartial = true;
        else if (const auto more = withArguments(known ? *known : true, inner, isPartial); more || !known)
            grown = current.with(key, more.value_or(true));
    };
    for (std::size_t index = 0; index < std::min(value.items().size(), maxArgumentsPerLevel); ++index)
        addMember(std::to_string(index), value.items()[index]);
    for (const json::Member &member : value.members())
        addMember(member.key, member.value);
    return grown;
}

} // namespace

Result<Traffic> readTraffic(Store &store)
{
    const std::unique_ptr<Trail> trail = trailOf(store);
    TW_ASSIGN(const std::optional<Timestamp> start, trail->startOfNewest(recentCallCount));
    const Query query = Query::within({.first = start.value_or(Timestamp::min())});

    Traffic traffic;
    std::unordered_map<std::string, std::size_t> places;
    std::string key;
    TW_TRY(trail->scan(query, [&](Entry entry) {
        key = entry.function;
        for (const OptionalText *name : {&entry.caller, &entry.target})
            key.append(1, '\0').append(name->value_or(""));
        for (const std::optional<JsonText> *tags : {&entry.callerTags, &entry.targetTags})
            key.append(1, '\0').append(*tags ? std::string_view((*tags)->text) : "");

        const json::Value input = valueOf(std::exchange(entry.input, {}));
        const auto [place, isNew] = places.try_emplace(key, traffic.size());
        CallShape &shape = isNew ? traffic.emplace_back(CallShape{callOf(entry)}) : traffic[place->second];
        ++shape.count;
        shape.call.input = withArguments(shape.call.input, input, shape.isPartial).value_or(shape.call.input);
    }));
    return traffic;
}

} // namespace tw
