#include "core/store/rules/rulecheck.h"

#include "core/store/rules/rulehistory.h"
#include "core/store/rules/rulestore.h"
#include "core/store/sql/database.h"

#include <map>

namespace tw {
namespace {

/// Rules or agents by name, each as the JSON that an admin entry holds.
using Documents = std::map<std::string, json::Value>;

void addDocument(Documents &documents, const std::string &name, json::Value document)
{
    // Toolwarden never stores a name twice, so a repeat must not pass for the recorded one.
    if (!documents.emplace(name, std::move(document)).second)
        documents[name] = {};
}

template<class Rule>
Documents documentsOf(const std::vector<Stored<Rule>> &rules)
{
    Documents documents;
    for (const Stored<Rule> &stored : rules)
        addDocument(documents, stored.rule.name, toJson(stored.rule));
    return documents;
}

Result<Documents> recordedAgents(Database &database)
{
    Documents agents;
    TW_TRY(database.forEach("SELECT input FROM " + database.ownAdminEntries()
                                + " AND function GLOB 'agent.*' ORDER BY +id",
                            {}, [&](const SqlRow &row) {
                                const json::Value change = valueOf(JsonText{row.text(0)});
                                agents.erase(std::string(change["before"]["agent_id"].text()));
                                // Store format 1 recorded fewer fields.
                                json::Value agent = toJson(Agent());
                                for (const json::Member &field : change["after"].members())
                                    agent = agent.with(field.key, field.value);
                                if (change["after"].isObject())
                                    agents.insert_or_assign(std::string(agent["agent_id"].text()), agent);
                            }));
    return agents;
}

void addDifferences(Strings &changes, const std::string &noun, Documents recorded, const Documents &present)
{
    for (const auto &[name, document] : present) {
        const auto known = recorded.extract(name);
        if (!known || known.mapped() != document)
            changes.push_back("the " + noun + ' ' + quote(name) + (known ? " was changed" : " was added"));
    }
    for (const auto &[name, document] : recorded)
        changes.push_back("the " + noun + ' ' + quote(name) + " was removed");
}

/// Store format 1 did not record ids, so the age of a policy whose removal was undone is not known.
bool tellsOrder(const RuleHistory &history)
{
    return std::ranges::none_of(history.versions(), [](const RuleVersion &version) {
        return std::ranges::any_of(version.changes, [](const Entry &change) {
            return change.function == "policy.remove" && !valueOf(change.input).find("id");
        });
    });
}

Result<Strings> compareWithHistory(Store &store, const Rules &present)
{
    TW_ASSIGN(const RuleHistory history, RuleHistory::load(store));
    TW_ASSIGN(const Rules recorded, history.rulesAt(std::ssize(history.versions())));
    Strings changes;
    addDifferences(changes, Policy::noun, documentsOf(recorded.policies), documentsOf(present.policies));
    if (changes.empty() && tellsOrder(history)
        && !std::ranges::equal(recorded.policies, present.policies, {}, &StoredPolicy::rule,
                               &StoredPolicy::rule))
        changes.emplace_back("the order of policies with equal priority was changed");
    addDifferences(changes, Allowlist::noun, documentsOf(recorded.allowlists),
                   documentsOf(present.allowlists));

    const auto settingsOf = [](const Rules &rules) {
        Documents settings;
        for (const json::Member &setting : toJson(rules.settings))
            settings.emplace(setting.key, setting.value);
        return settings;
    };
    addDifferences(changes, "setting", settingsOf(recorded), settingsOf(present));

    TW_ASSIGN(Documents agents, recordedAgents(databaseOf(store)));
    Documents presentAgents;
    for (const Agent &agent : present.agents)
        addDocument(presentAgents, agent.id, toJson(agent));
    addDifferences(changes, "agent", std::move(agents), presentAgents);
    return changes;
}

} // namespace

Result<Strings> findUnrecordedChanges(Store &store)
{
    Strings changes;
    TW_TRY(databaseOf(store).read([&]() -> Result<> {
        TW_ASSIGN(const Rules present, RuleStore(store).load());
        TW_ASSIGN(changes, compareWithHistory(store, present));
        return {};
    }));
    return changes;
}

std::string describeUnrecordedChanges(const Strings &changes)
{
    constexpr std::size_t mostNamed = 5;
    Strings named(changes.begin(), changes.begin() + std::ptrdiff_t(std::min(changes.size(), mostNamed)));
    if (changes.size() > mostNamed)
        named.push_back("and " + grouped(std::ssize(changes) - std::ssize(named)) + " more");
    return "The rules were edited without Toolwarden: " + joined(named, "; ") + '.';
}

} // namespace tw
