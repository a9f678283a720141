#include "core/insight/traffic.h"

#include "core/audit/namedsecrets.h"
#include "core/insight/recordedcall.h"
#include "core/store/auditsearch.h"

namespace tw {
namespace {

constexpr std::int64_t recentCallCount = 100'000;
constexpr std::size_t maxArgumentsPerLevel = 256;

/// False if something had to be left out.
bool addArguments(json::Value &shape, const json::Value &value)
{
    bool isWhole = true;
    if (value.text() == redactedMark && !shape.object())
        shape = value;
    const auto addMember = [&](const std::string &key, const json::Value &inner) {
        if (!shape.object())
            shape = json::Object();
        json::Value *known = shape.find(key);
        if (!known && shape.object()->size() < maxArgumentsPerLevel)
            known = &shape.object()->emplace_back(json::Member{key, true}).value;
        isWhole &= known && addArguments(*known, inner);
    };
    for (std::size_t index = 0; index < std::min(value.items().size(), maxArgumentsPerLevel); ++index)
        addMember(std::to_string(index), value.items()[index]);
    if (const json::Object *members = value.object()) {
        for (const json::Member &member : *members)
            addMember(member.key, member.value);
    }
    return isWhole;
}

} // namespace

Result<Traffic> readTraffic(Store &store)
{
    AuditSearch search(store);
    TW_ASSIGN(const std::optional<Timestamp> start, search.startOfNewest(recentCallCount));
    const Query query = Query::within({.first = start.value_or(Timestamp::min())});

    Traffic traffic;
    std::unordered_map<std::string, std::size_t> places;
    std::string key;
    TW_TRY(search.scan(query, [&](Entry entry) {
        key = entry.function;
        for (const OptionalText *name : {&entry.caller, &entry.target})
            key.append(1, '\0').append(name->value_or(""));
        for (const std::optional<JsonText> *tags : {&entry.callerTags, &entry.targetTags})
            key.append(1, '\0').append(*tags ? std::string_view((*tags)->text) : "");

        const json::Value input = valueOf(std::exchange(entry.input, {}));
        const auto [place, isNew] = places.try_emplace(key, traffic.size());
        CallShape &shape = isNew ? traffic.emplace_back(CallShape{callOf(entry)}) : traffic[place->second];
        ++shape.count;
        shape.isPartial |= !addArguments(shape.call.input, input);
    }));
    return traffic;
}

} // namespace tw
