#include "core/rules/packs.h"

#include "core/base/resources.h"
#include "core/json/yaml.h"

namespace tw {
namespace {

constexpr std::string_view packMark = "Starter pack: ";
constexpr std::string_view versionMark = ", version ";

void fillIn(Condition &condition, const OwnFiles &own)
{
    if (condition.value == json::Value(Strings{"$AGENT_SETTINGS"}))
        condition.value = own.settings;
    else if (condition.value == json::Value(Strings{"$AGENT_FOLDERS"}))
        condition.value = own.folders;
}

/// The tests read every pack, so nothing fails here.
std::vector<Policy> policiesOfPackFile(const json::Value &file, const OwnFiles &own)
{
    std::vector<Policy> policies;
    for (const json::Value &object : file["policies"].items()) {
        Policy &policy = policies.emplace_back(policyFromJson(object.with("when", {})).value());
        for (const json::Value &condition : object["when"].items())
            fillIn(policy.when.emplace_back(Condition::fromJson(condition).value()), own);
    }
    return policies;
}

Pack packOf(const Resource &resource, const OwnFiles &own)
{
    const json::Value file = json::parseYaml(std::string(resource.text)).value();
    Pack pack{.id = resource.name.substr(0, resource.name.find('.')),
              .title = std::string(file["title"].text()),
              .summary = std::string(file["summary"].text()),
              .version = file["version"].integer().value_or(1),
              .isRecommended = file["recommended"].isTrue(),
              .policies = policiesOfPackFile(file, own)};
    for (Policy &policy : pack.policies)
        policy.description =
            std::string(packMark) + pack.title + std::string(versionMark) + std::to_string(pack.version);
    for (const auto &[name, earlier] : file["replaces"].members()) {
        for (const json::Value &each : earlier.items())
            pack.replaces[name].emplace_back(each.text());
    }
    for (const auto &[name, rating] : file["findings"].members())
        pack.ratings[name] = {storedEnum<Severity>(rating["severity"].text()).value(),
                              std::string(rating["kind"].text()), std::string(rating["remark"].text())};
    return pack;
}

} // namespace

std::optional<std::int64_t> Pack::versionIn(const Rules &rules) const
{
    const std::string mark = std::string(packMark) + title + std::string(versionMark);
    const std::vector<Policy> first = earlierPolicies(*this, 1);
    std::optional<std::int64_t> held;
    for (const StoredPolicy &stored : rules.policies) {
        const std::string_view description = stored.rule.description;
        if (description.starts_with(mark))
            held = std::max(held, parseInteger(description.substr(mark.size())));
        // The first release wrote no version.
        else if (description.starts_with(packMark)
                 && std::ranges::count(first, stored.rule.name, &Policy::name) > 0)
            held = std::max(held, std::optional<std::int64_t>(1));
    }
    return held;
}

std::string groupOf(const Policy &policy)
{
    if (policy.description.starts_with(packMark))
        return policy.description.substr(packMark.size(),
                                         policy.description.find(versionMark) - packMark.size());
    const std::size_t colon = policy.name.find(": ");
    return colon == std::string::npos ? "" : policy.name.substr(0, colon);
}

std::vector<Pack> starterPacks(const OwnFiles &own)
{
    std::vector<Pack> packs;
    for (const Resource &resource : resourcesIn("packs"))
        packs.push_back(packOf(resource, own));
    std::ranges::stable_sort(packs, std::greater(), [](const Pack &pack) {
        return std::pair(pack.isRecommended, pack.policies.front().priority);
    });
    return packs;
}

std::vector<Policy> earlierPolicies(const Pack &pack, std::int64_t version)
{
    const std::string_view text =
        resourceText("earlier-packs/" + pack.id + '.' + std::to_string(version) + ".yaml");
    return text.empty() ? std::vector<Policy>()
                        : policiesOfPackFile(json::parseYaml(std::string(text)).value(), {});
}

std::vector<Policy> policyTemplates()
{
    const json::Value list = json::parseYaml(std::string(resourceText("templates.yaml"))).value();
    return policiesOfPackFile(json::Object{{"policies", list}}, {});
}

Strings recommendedPacks()
{
    Strings ids;
    for (const Pack &pack : starterPacks({})) {
        if (pack.isRecommended)
            ids.push_back(pack.id);
    }
    return ids;
}

Result<ChangeSet> planPacks(const Rules &rules, const OwnFiles &own, const Strings &ids)
{
    const std::vector<Pack> packs = starterPacks(own);
    for (const std::string &id : ids) {
        if (std::ranges::count(packs, id, &Pack::id) == 0)
            return fail(ErrorCode::NotFound, "there is no starter pack " + quote(id));
    }
    ChangeSet changes;
    for (const Pack &pack : packs) {
        // Half of a newer version beside the older one would be neither.
        if (std::ranges::count(ids, pack.id) == 0 || pack.isOutdatedIn(rules))
            continue;
        for (const Policy &policy : pack.policies) {
            if (!findByName(rules.policies, policy.name))
                changes.policies.push_back(PolicyChange::adding(policy));
        }
    }
    return changes;
}

} // namespace tw
