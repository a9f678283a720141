#include "core/rules/changeset.h"

#include "core/json/write.h"
#include "core/rules/wording.h"

#include <map>

namespace tw {
namespace {

std::string describeField(const json::Value &rule, const std::string &key)
{
    const json::Value &value = rule[key];
    if (key != "when" || value.items().empty())
        return value.isNull() ? "none" : json::write(value);
    Strings conditions;
    for (const json::Value &each : value.items())
        conditions.push_back(Condition::fromJson(each).map(&Condition::describe).value_or(json::write(each)));
    return joined(conditions, " and ");
}

template<class Rule>
void addNotes(std::vector<ChangeNote> &notes, const std::vector<Change<Rule>> &changes)
{
    using enum ChangeNote::Type;
    for (std::size_t i = 0; i < changes.size(); ++i) {
        const std::optional<Rule> &before = changes[i].before;
        const bool madeAnew =
            !changes[i].after && i + 1 < changes.size() && changes[i + 1].name() == before->name;
        const std::optional<Rule> &after = changes[madeAnew ? ++i : i].after;
        ChangeNote &note = notes.emplace_back(ChangeNote{!before ? Add
                                                         : after ? Update
                                                                 : Remove,
                                                         Rule::noun, changes[i].name(),
                                                         describeEffect(after ? *after : *before)});
        if (before && after)
            note.details = describeDifferences(toJson(*before), toJson(*after));
        if (madeAnew)
            note.details.emplace_back("moves among the policies of equal priority");
    }
}

template<class Rule>
void applyEach(std::vector<Stored<Rule>> &rules, const std::vector<Change<Rule>> &changes)
{
    std::map<typename Rule::Id, Stored<Rule>> byId;
    std::int64_t lastId = 0;
    for (Stored<Rule> &stored : std::exchange(rules, {})) {
        lastId = std::max(lastId, number(stored.id));
        byId[stored.id] = std::move(stored);
    }
    for (const Change<Rule> &change : changes) {
        const auto id = number(change.id) == 0 ? typename Rule::Id(++lastId) : change.id;
        if (change.after)
            byId[id] = {id, *change.after};
        else
            byId.erase(id);
    }
    for (auto &[id, stored] : byId)
        rules.push_back(std::move(stored));
}

} // namespace

Rules ChangeSet::appliedTo(Rules rules) const
{
    applyEach(rules.policies, policies);
    applyEach(rules.allowlists, allowlists);
    for (Agent &agent : rules.agents) {
        if (const auto change = std::ranges::find(agentTags, agent.id, &AgentTagsChange::agent);
            change != agentTags.end())
            agent.approvedTags = change->after;
    }
    rules.sort();
    rules.settings = settings ? settings->after : rules.settings;
    return rules;
}

std::vector<ChangeNote> describeChanges(const ChangeSet &changes)
{
    std::vector<ChangeNote> notes;
    addNotes(notes, changes.policies);
    addNotes(notes, changes.allowlists);
    for (const auto &[agent, before, after] : changes.agentTags)
        notes.push_back({ChangeNote::Type::Update,
                         "agent",
                         agent,
                         {},
                         {"tags: " + joined(before, ", ") + " → " + joined(after, ", ")}});
    if (changes.settings)
        notes.push_back(
            {ChangeNote::Type::Update,
             "settings",
             {},
             {},
             describeDifferences(toJson(changes.settings->before), toJson(changes.settings->after))});
    return notes;
}

std::string summarizeChanges(const std::vector<ChangeNote> &notes)
{
    using enum ChangeNote::Type;
    Strings parts;
    for (const auto &[type, word] :
         {std::pair(Add, " added"), std::pair(Update, " changed"), std::pair(Remove, " removed")}) {
        if (const auto count = std::ranges::count(notes, type, &ChangeNote::type); count > 0)
            parts.push_back(grouped(count) + word);
    }
    return parts.empty() ? "nothing changed" : joined(parts, ", ");
}

void ChangeSet::dropNoOps()
{
    const auto changesNothing = [](const auto &change) { return change.before == change.after; };
    std::erase_if(policies, changesNothing);
    std::erase_if(allowlists, changesNothing);
    std::erase_if(agentTags, changesNothing);
    if (settings && changesNothing(*settings))
        settings.reset();
}

ChangeSet ChangeSet::inverted() const
{
    ChangeSet inverse = *this;
    for (PolicyChange &change : inverse.policies)
        std::swap(change.before, change.after);
    for (AllowlistChange &change : inverse.allowlists)
        std::swap(change.before, change.after);
    for (AgentTagsChange &change : inverse.agentTags)
        std::swap(change.before, change.after);
    if (inverse.settings)
        std::swap(inverse.settings->before, inverse.settings->after);
    return inverse;
}

Strings describeDifferences(const json::Value &before, const json::Value &after)
{
    Strings lines;
    for (const json::Value *side : {&after, &before}) {
        if (!side->isObject())
            continue;
        for (const json::Member &member : side->members()) {
            const bool listed = side == &before && after.find(member.key);
            if (!listed && before[member.key] != after[member.key])
                lines.push_back(member.key + ": " + describeField(before, member.key) + " → "
                                + describeField(after, member.key));
        }
    }
    return lines;
}

} // namespace tw
