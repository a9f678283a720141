#include "core/rules/policyfile.h"

#include "core/json/document.h"
#include "core/json/objectreader.h"
#include "core/json/write.h"
#include "core/platform/textreader.h"

#include <numeric>
#include <set>

namespace tw {
namespace {

constexpr std::size_t maxPolicyFileBytes = std::size_t(64) << 20;

template<class Rule>
Result<std::vector<Rule>> readRules(const json::Value &list, Result<Rule> (*fromJson)(const json::Value &))
{
    const std::string noun = Rule::noun;
    if (!list.isNull() && !list.isArray())
        return invalid("each " + noun + " must be an item of a list; found " + std::string(list.typeName()));
    std::vector<Rule> rules;
    std::set<std::string> names;
    for (const json::Value &item : list.items()) {
        const std::string_view name = item["name"].text();
        const std::string place =
            noun + ' ' + (trimmed(name).empty() ? std::to_string(rules.size() + 1) : quote(name));
        TW_ASSIGN(Rule rule, fromJson(item).within(place));
        if (!names.insert(rule.name).second)
            return fail(invalidField("name", "is used twice in the file").value().within(place));
        rules.push_back(std::move(rule));
    }
    return rules;
}

Result<PolicyFile> readPolicyList(const json::Value &list)
{
    PolicyFile file;
    TW_ASSIGN(file.policies, readRules(list, policyFromJson));

    // AgentField lists ties newest first but tries them lowest id first, so ids outrank the file's order.
    const std::span<const json::Value> items = list.items();
    if (!items.empty() && std::ranges::all_of(items, [](const json::Value &item) {
            return item["id"].integer().has_value();
        })) {
        std::vector<std::size_t> order(items.size());
        std::iota(order.begin(), order.end(), 0);
        std::ranges::stable_sort(order, {}, [&](std::size_t i) { return *items[i]["id"].integer(); });
        std::vector<Policy> unsorted = std::exchange(file.policies, {});
        for (const std::size_t i : order)
            file.policies.push_back(std::move(unsorted[i]));
        file.isExport = true;
    }
    return file;
}

Result<PolicyFile> readExport(const json::Value &document)
{
    json::ObjectReader reader(document);
    TW_ASSIGN(PolicyFile file, readPolicyList(reader.take("policies")));
    if (const json::Value &allowlists = reader.take("allowlists"); !allowlists.isNull()) {
        TW_ASSIGN(file.allowlists, readRules(allowlists, allowlistFromJson));
    }
    file.listsPolicies = document.find("policies") != nullptr;
    file.settings = reader.take("settings");
    if (!file.settings.isNull())
        TW_TRY(withValues({}, file.settings).within("settings"));
    file.isExport |= !reader.take("total").isNull();
    reader.take("fetched_at");
    TW_TRY(reader.finish());
    return file;
}

/// The part of an agentfield.yaml, whole or cut down, that holds `access_policies`.
const json::Value *findAuthorization(const json::Value &document)
{
    const json::Value *section = &document;
    for (const std::string_view key : {"features", "did", "authorization"}) {
        if (const json::Value *inner = section->find(key))
            section = inner;
    }
    return section->find("access_policies") ? section : nullptr;
}

} // namespace

Result<PolicyFile> parsePolicyFile(const std::string &text)
{
    TW_ASSIGN(const json::Value document, json::parseDocument(text));

    if (document.isArray())
        return readPolicyList(document);
    if (document.find("policies") || document.find("allowlists") || document.find("settings"))
        return readExport(document);
    if (const json::Value *authorization = findAuthorization(document)) {
        TW_ASSIGN(PolicyFile file, readPolicyList((*authorization)["access_policies"]));
        if (const bool *deny = (*authorization)["default_deny"].boolean())
            file.settings = json::Object{{"unmatched", nameOf(*deny ? Action::Deny : Action::Allow)}};
        return file;
    }
    if (document.find("name") || document.find("action"))
        return readPolicyList(json::Array(1, document));
    return invalid(
        R"(no policies found; expected a policy, a list of them, "policies" or "access_policies")");
}

Result<PolicyFile> readPolicyFile(const std::string &path)
{
    TW_ASSIGN(const std::string text, readTextFile(path, maxPolicyFileBytes));
    return parsePolicyFile(text).within(path == "-" ? "standard input" : path);
}

std::string exportPolicyFile(const Rules &rules)
{
    const auto listOf = [](const auto &stored) {
        json::Array items;
        for (const auto &each : stored)
            items.emplace_back(toJson(each.rule));
        return items;
    };
    return json::writeIndented(json::Object{{"policies", listOf(rules.policies)},
                                            {"total", std::int64_t(rules.policies.size())},
                                            {"allowlists", listOf(rules.allowlists)},
                                            {"settings", toJson(rules.settings)}})
           + '\n';
}

} // namespace tw
