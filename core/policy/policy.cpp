#include "core/policy/policy.h"

#include "core/json/objectreader.h"
#include "core/policy/conditions/derivedargument.h"

#include <set>

namespace tw {
namespace {

Result<Constraint> constraintFromJson(const json::Member &member)
{
    Constraint constraint{.argument = member.key};
    json::ObjectReader reader(member.value);
    reader.require("operator", constraint.comparison);
    constraint.value = reader.take("value");
    TW_TRY(reader.finish());
    if (!member.value.find("value"))
        return invalidField("value", "is required");
    return constraint;
}

bool isUnset(const json::Value &value)
{
    return value.isNull() || (value.isArray() && value.items().empty());
}

void readConstraints(json::ObjectReader &reader, std::vector<Constraint> &constraints)
{
    const json::Value &map = reader.take("constraints");
    if (isUnset(map))
        return;
    if (!map.isObject())
        return reader.refuse("constraints",
                             R"(must be an object such as {"amount": {"operator": "<", "value": 100}})");
    for (const json::Member &member : map.members()) {
        if (auto constraint = constraintFromJson(member).within(quote(member.key)))
            constraints.push_back(std::move(*constraint));
        else
            reader.refuse("constraints", constraint.error().message);
    }
}

constexpr std::array<std::pair<const char *, std::optional<Lookback> Policy::*>, 2> lookbackFields{
    {{"after", &Policy::after}, {"unless_after", &Policy::unlessAfter}}};

void readLookbacks(json::ObjectReader &reader, Policy &policy)
{
    for (const auto &[key, field] : lookbackFields) {
        const json::Value &object = reader.take(key);
        if (object.isNull())
            continue;
        if (Result<Lookback> lookback = Lookback::fromJson(object))
            policy.*field = std::move(*lookback);
        else
            reader.refuse(key, lookback.error().message);
    }
}

void addLookbackProblems(std::vector<Error> &problems, const char *key, const Lookback &lookback,
                         Checks checks)
{
    Result<> sound = checkLookback(lookback);
    for (const Condition &condition : lookback.when) {
        if (sound && checks == Checks::All)
            sound = checkExpressions(condition).within("calls: when");
    }
    if (!sound)
        problems.push_back(invalidField(key, sound.error().message).value());
}

void readExpiry(json::ObjectReader &reader, std::optional<Timestamp> &expiry)
{
    std::string text;
    reader.read("expires_at", text);
    expiry = parseTimestamp(text, Zone::Local);
    if (!expiry && !text.empty())
        reader.refuse("expires_at", quote(text) + " is not a time such as 2027-01-31T18:00:00Z");
}

} // namespace

bool isAboutEffects(const Policy &policy)
{
    return std::ranges::any_of(policy.when, [](const Condition &each) {
        return each.argument == effectArgument.name || each.argument == hostArgument.name;
    });
}

void sortForEvaluation(std::vector<StoredPolicy> &policies)
{
    // A policy is costly to move, so each is moved only once.
    std::vector<StoredPolicy *> order;
    order.reserve(policies.size());
    for (StoredPolicy &policy : policies)
        order.push_back(&policy);
    std::ranges::stable_sort(order, [](const StoredPolicy *a, const StoredPolicy *b) {
        return a->rule.priority != b->rule.priority ? a->rule.priority > b->rule.priority : a->id < b->id;
    });
    if (std::ranges::is_sorted(order))
        return;
    std::vector<StoredPolicy> sorted;
    sorted.reserve(policies.size());
    for (StoredPolicy *policy : order)
        sorted.push_back(std::move(*policy));
    policies = std::move(sorted);
}

Result<Timestamp> parseExpiry(std::string_view text, Timestamp now)
{
    if (const auto age = parseAge(trimmed(text)))
        return std::chrono::floor<std::chrono::seconds>(now + *age);
    if (const auto time = parseTimestamp(trimmed(text), Zone::Local))
        return *time;
    return invalid(quote(text) + " is not a time such as 8h, 7d or 2027-01-31 18:00");
}

Result<> checkName(std::string_view name)
{
    if (trimmed(name).empty())
        return invalidField("name", "must not be blank");
    if (name.size() > 1000)
        return invalidField("name", "must not be longer than 1,000 bytes");
    return {};
}

void addIfAnyBlank(std::vector<Error> &problems, std::string_view field, const Strings &entries)
{
    if (std::ranges::any_of(entries, [](const std::string &entry) { return trimmed(entry).empty(); }))
        problems.push_back(invalidField(field, "has a blank entry").value());
}

std::vector<Error> problemsOf(const Policy &policy, Checks checks)
{
    std::vector<Error> problems;
    if (const Result<> named = checkName(policy.name); !named)
        problems.push_back(named.error());

    addIfAnyBlank(problems, "caller_tags", policy.callerTags);
    addIfAnyBlank(problems, "target_tags", policy.targetTags);
    addIfAnyBlank(problems, "allow_functions", policy.allowFunctions);
    addIfAnyBlank(problems, "deny_functions", policy.denyFunctions);

    std::set<std::string_view> arguments;
    for (const Constraint &constraint : policy.constraints) {
        if (trimmed(constraint.argument).empty())
            problems.push_back(invalidField("constraints", "each needs the name of an argument").value());
        else if (!arguments.insert(constraint.argument).second)
            problems.push_back(
                invalidField("constraints", quote(constraint.argument) + " can have only one").value());
    }
    for (const Condition &condition : policy.when) {
        Result<> sound = checkCondition(condition);
        if (sound && checks == Checks::All)
            sound = checkExpressions(condition);
        if (!sound)
            problems.push_back(invalidField("when", sound.error().message).value());
    }
    for (const auto &[key, field] : lookbackFields) {
        if (policy.*field)
            addLookbackProblems(problems, key, *(policy.*field), checks);
    }
    return problems;
}

Result<Policy> policyFromJson(const json::Value &object)
{
    TW_ASSIGN(Policy policy, policyFromStoredJson(object));
    TW_TRY(validate(policy));
    return policy;
}

Result<Policy> policyFromStoredJson(const json::Value &object)
{
    Policy policy;
    json::ObjectReader reader(object);
    reader.require("name", policy.name);
    reader.read("description", policy.description);
    reader.read("caller_tags", policy.callerTags);
    reader.read("target_tags", policy.targetTags);
    reader.read("allow_functions", policy.allowFunctions);
    reader.read("deny_functions", policy.denyFunctions);
    readConstraints(reader, policy.constraints);
    reader.require("action", policy.action);
    reader.read("priority", policy.priority);
    reader.read("enabled", policy.enabled);
    readConditions(reader, policy.when);
    readLookbacks(reader, policy);
    readExpiry(reader, policy.expiresAt);
    // A server's listing carries these; the store assigns its own.
    for (const std::string_view field : {"id", "created_at", "updated_at"})
        reader.take(field);
    TW_TRY(reader.finish());

    if (const std::vector<Error> problems = problemsOf(policy, Checks::ExceptExpressions); !problems.empty())
        return fail(problems.front());
    return policy;
}

json::Object toJson(const StoredPolicy &stored)
{
    json::Object object = toJson(stored.rule);
    object.insert(object.begin(), {"id", number(stored.id)});
    object.insert(object.end(), {{"created_at", formatTimestamp(stored.createdAt)},
                                 {"updated_at", formatTimestamp(stored.updatedAt)}});
    return object;
}

json::Object toJson(const Policy &policy)
{
    json::Object object{{"name", policy.name}};
    if (!policy.description.empty())
        object.push_back({"description", policy.description});
    object.insert(object.end(), {{"caller_tags", policy.callerTags},
                                 {"target_tags", policy.targetTags},
                                 {"allow_functions", policy.allowFunctions},
                                 {"deny_functions", policy.denyFunctions}});
    if (!policy.constraints.empty()) {
        json::Object constraints;
        for (const Constraint &constraint : policy.constraints) {
            constraints.push_back(
                {constraint.argument,
                 json::Object{{"operator", nameOf(constraint.comparison)}, {"value", constraint.value}}});
        }
        object.push_back({"constraints", std::move(constraints)});
    }
    if (!policy.when.empty()) {
        json::Array conditions;
        for (const Condition &condition : policy.when)
            conditions.emplace_back(toJson(condition));
        object.push_back({"when", std::move(conditions)});
    }
    for (const auto &[key, field] : lookbackFields) {
        if (policy.*field)
            object.push_back({key, toJson(*(policy.*field))});
    }
    object.insert(
        object.end(),
        {{"action", nameOf(policy.action)}, {"priority", policy.priority}, {"enabled", policy.enabled}});
    if (policy.expiresAt)
        object.push_back({"expires_at", formatTimestamp(*policy.expiresAt)});
    return object;
}

} // namespace tw
