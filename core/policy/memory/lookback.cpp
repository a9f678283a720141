#include "core/policy/memory/lookback.h"

#include "core/json/objectreader.h"
#include "core/json/write.h"
#include "core/policy/conditions/compiledcondition.h"
#include "core/policy/memory/decimal.h"

namespace tw {
namespace {

Result<> readCalls(const json::Value &calls, Lookback &lookback)
{
    lookback.onlySame = calls == "same";
    if (lookback.onlySame || calls.isNull())
        return {};
    if (!calls.isObject())
        return invalid(
            R"(must be "same", or an object with any of functions, target_tags, when, status and same)");
    json::ObjectReader reader(calls);
    reader.read("same", lookback.onlySame);
    reader.read("functions", lookback.functions);
    reader.read("target_tags", lookback.targetTags);
    if (const json::Value &status = reader.take("status"); !status.isNull())
        std::ranges::transform(status.itemsOrSelf(), std::back_inserter(lookback.statuses), json::plainText);
    readConditions(reader, lookback.when);
    return reader.finish();
}

Result<> checkCalls(const Lookback &lookback)
{
    const auto isBlank = [](const std::string &entry) { return trimmed(entry).empty(); };
    if (std::ranges::any_of(lookback.functions, isBlank))
        return invalidField("functions", "has a blank entry");
    if (std::ranges::any_of(lookback.targetTags, isBlank))
        return invalidField("target_tags", "has a blank entry");
    for (const std::string &status : lookback.statuses) {
        if (!isOneOf(status, {"ok", "error", "running", "no_result"}))
            return invalidField(
                "status",
                quote(status)
                    + " is not one of ok, error, running, no_result; a call that was blocked never counts");
    }
    for (const Condition &condition : lookback.when)
        TW_TRY(checkCondition(condition).within("when"));
    return {};
}

std::string describeCalls(const Lookback &lookback)
{
    Strings conditions;
    Strings effects;
    for (const Condition &condition : lookback.when) {
        constexpr std::string_view subject = "a call ";
        const std::string words = condition.describe();
        words.starts_with(subject) ? effects.push_back(words.substr(subject.size()))
                                   : conditions.push_back(words);
    }
    const bool isOne = lookback.count == 1 && lookback.sum.empty();
    constexpr std::array owners{" in this session", " by this agent", " in this project", " by anyone"};
    const auto part = [](const char *lead, const Strings &items, const char *separator) {
        return items.empty() ? "" : lead + joined(items, separator);
    };
    return (lookback.onlySame ? " just like this one" : "") + part(" to ", lookback.functions, " or ")
           + part(" on targets tagged ", lookback.targetTags, " or ")
           + part(" with the status ", lookback.statuses, " or ") + owners.at(std::size_t(lookback.per))
           + (lookback.within.empty() ? "" : " within " + lookback.within)
           + part(isOne ? " that " : ", each of which ", effects, " and ")
           + part(" where ", conditions, " and ");
}

} // namespace

Result<Lookback> Lookback::fromJson(const json::Value &object)
{
    if (!object.isObject())
        return invalid(
            R"(must be an object such as {"calls": {"functions": ["deploy"]}, "within": "1h", "count": 3})");
    Lookback lookback;
    json::ObjectReader reader(object);
    TW_TRY(readCalls(reader.take("calls"), lookback).within("calls"));
    reader.read("per", lookback.per);
    reader.read("within", lookback.within);
    reader.read("count", lookback.count);
    reader.read("sum", lookback.sum);
    lookback.over = reader.take("over");
    TW_TRY(reader.finish());
    // Spreadsheets and YAML blur numbers and text.
    if (const auto number = json::Number::parse(trimmed(lookback.over.text())))
        lookback.over = *number;
    for (const std::string_view key : {"within", "sum"}) {
        if (object[key] == "")
            return invalidField(key, "must not be blank");
    }
    if (!lookback.sum.empty() && !object["count"].isNull())
        return invalidField("count", "cannot be given with sum");
    TW_TRY(checkLookback(lookback));
    return lookback;
}

Result<> checkLookback(const Lookback &lookback)
{
    TW_TRY(checkCalls(lookback).within("calls"));
    const std::optional<Milliseconds> window = lookback.window();
    if (lookback.within.empty() && lookback.per != Per::Session)
        return invalidField("within", "is required unless per is session");
    if (!lookback.within.empty()
        && (!window || *window <= Milliseconds(0) || *window > std::chrono::years(10)))
        return invalidField("within", quote(lookback.within)
                                          + " is not an age such as 90s, 10m, 24h or 7d, of up to ten years");
    if (lookback.count < 1)
        return invalidField("count", "must be 1 or more");
    if (lookback.sum.empty() != lookback.over.isNull())
        return lookback.sum.empty() ? invalidField("sum", "is required with over")
                                    : invalidField("over", "is required with sum");
    if (!lookback.sum.empty() && (trimmed(lookback.sum).empty() || lookback.sum.starts_with('@')))
        return invalidField("sum", "must name an argument of the call");
    if (!lookback.sum.empty() && !Decimal::ofAmount(lookback.over))
        return invalidField("over", "must be a number from 0 to 1e30");
    return {};
}

std::string Lookback::describe() const
{
    if (!sum.empty())
        return sum + " adds up to more than " + json::write(over) + " over this call and those"
               + describeCalls(*this);
    return (count == 1 ? "there was a call" : "there were at least " + counted(count, "call"))
           + describeCalls(*this);
}

json::Object toJson(const Lookback &lookback)
{
    json::Array conditions;
    for (const Condition &condition : lookback.when)
        conditions.emplace_back(toJson(condition));
    json::Object calls{{"functions", lookback.functions},
                       {"target_tags", lookback.targetTags},
                       {"when", std::move(conditions)},
                       {"status", lookback.statuses}};
    std::erase_if(calls, [](const json::Member &member) { return member.value.items().empty(); });
    const bool isJustSame = lookback.onlySame && calls.empty();
    if (lookback.onlySame)
        calls.insert(calls.begin(), {"same", true});
    json::Object object{{"calls", isJustSame ? json::Value("same") : calls}, {"per", nameOf(lookback.per)}};
    if (!lookback.within.empty())
        object.push_back({"within", lookback.within});
    if (lookback.sum.empty())
        object.push_back({"count", lookback.count});
    else
        object.insert(object.end(), {{"sum", lookback.sum}, {"over", lookback.over}});
    return object;
}

} // namespace tw
