#include "core/policy/conditions/condition.h"

#include "core/json/objectreader.h"
#include "core/json/parse.h"
#include "core/json/write.h"
#include "core/policy/conditions/derivedargument.h"

namespace tw {

std::string_view wordsFor(Operator operation)
{
    constexpr std::array<std::string_view, EnumNames<Operator>::names.size()> words{
        "is less than", "is at most",   "is more than",  "is at least",
        "is",           "is not",       "is one of",     "is none of",
        "fits",         "does not fit", "matches regex", "does not match regex"};
    return words.at(std::size_t(operation));
}

Result<Condition> Condition::fromJson(const json::Value &object)
{
    Condition condition;
    json::ObjectReader reader(object);
    reader.require("argument", condition.argument);
    reader.require("operator", condition.operation);
    condition.value = reader.take("value");
    TW_TRY(reader.finish());
    return condition;
}

Result<Condition> Condition::parse(std::string_view text)
{
    const auto takeWord = [&] {
        text = trimmed(text);
        const std::string_view word = text.substr(0, text.find(' '));
        text.remove_prefix(word.size());
        return word;
    };
    Condition condition{std::string(takeWord())};
    TW_ASSIGN(condition.operation, parseEnum<Operator>(takeWord()).within("the operator"));
    condition.value = json::parse(text).value_or(trimmed(text));
    return condition;
}

std::span<const json::Value> Condition::values() const
{
    return operation >= Operator::In ? value.itemsOrSelf() : std::span(&value, 1);
}

std::string Condition::describe() const
{
    const DerivedArgument *derived = findDerivedArgument(argument);
    if (std::optional<std::string> words =
            derived && derived->describe ? derived->describe(*this) : std::nullopt)
        return std::move(*words);
    constexpr std::size_t named = 4;
    Strings texts;
    for (const json::Value &each : values().first(std::min(values().size(), named)))
        texts.push_back(each.isString() ? quote(shortened(each.text(), 80)) : json::write(each));
    if (values().size() > named)
        texts.push_back(grouped(std::int64_t(values().size() - named)) + " more");
    return (derived ? std::string(derived->noun) : argument) + ' ' + std::string(wordsFor(operation)) + ' '
           + joined(texts, operation == Operator::In || operation == Operator::NotIn ? ", " : " or ");
}

json::Object toJson(const Condition &condition)
{
    return {{"argument", condition.argument},
            {"operator", nameOf(condition.operation)},
            {"value", condition.value}};
}

void readConditions(json::ObjectReader &reader, std::vector<Condition> &conditions)
{
    const json::Value &list = reader.take("when");
    if (!list.isNull() && !list.isArray())
        return reader.refuse(
            "when", R"(must be a list such as [{"argument": "env", "operator": "==", "value": "prod"}])");
    for (const json::Value &item : list.items()) {
        if (auto condition = Condition::fromJson(item))
            conditions.push_back(std::move(*condition));
        else
            reader.refuse("when", condition.error().message);
    }
}

} // namespace tw
