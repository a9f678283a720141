#include "core/store/rules/rulestore.h"

#include "core/json/parse.h"
#include "core/json/write.h"
#include "core/platform/clock.h"
#include "core/store/rules/programfiles.h"
#include "core/store/sql/database.h"
#include "core/store/state/countstore.h"
#include "core/store/team/membership.h"

#include <map>
#include <set>

namespace tw {
namespace {

template<class Rule>
struct RuleTable;

template<>
struct RuleTable<Policy> {
    static constexpr const char *name = "policies";

    static constexpr auto fromJson = policyFromStoredJson;
};

template<>
struct RuleTable<Allowlist> {
    static constexpr const char *name = "allowlists";

    static constexpr auto fromJson = allowlistFromJson;
};

/// A rule that cannot be read fails the whole load: passing over it could widen access.
template<class FromJson>
auto readDocument(const SqlRow &row, int column, const std::string &what, FromJson fromJson)
    -> decltype(fromJson(json::Value()))
{
    const Result<json::Value> document = json::parseStored(row.text(column));
    if (!document)
        return fail(ErrorCode::Damaged,
                    "the store is damaged: " + what + " cannot be read: " + document.error().message);
    // Damage hardly ever leaves well-formed JSON.
    auto value = fromJson(*document);
    if (!value)
        return fail(ErrorCode::Storage,
                    "the store is from a newer version of Toolwarden, or was edited by hand: " + what
                        + " cannot be read: " + value.error().message);
    return value;
}

template<class Rule>
Result<> loadRules(Database &database, std::vector<Stored<Rule>> &rules)
{
    using Table = RuleTable<Rule>;
    TW_ASSIGN(const auto count, database.integer(std::string("SELECT count(*) FROM ") + Table::name));
    rules.reserve(count.value_or(0));
    return database.each(
        std::string("SELECT id, CAST(document AS BLOB), created_at, updated_at, version FROM ") + Table::name,
        {}, [&](const SqlRow &row) -> Result<> {
            TW_ASSIGN(Rule rule, readDocument(row, 1, Rule::noun + (' ' + std::to_string(row.integer(0))),
                                              Table::fromJson));
            rules.push_back({typename Rule::Id(row.integer(0)), std::move(rule),
                             fromMilliseconds(row.integer(2)), fromMilliseconds(row.integer(3)),
                             EntryId(row.integer(4))});
            return {};
        });
}

template<class T>
Result<EntryId> recordChange(Ledger &ledger, const Actor &actor, const std::string &noun,
                             std::string_view name, const std::optional<T> &before,
                             const std::optional<T> &after, const json::Object &more, std::string verb = {})
{
    const auto side = [](const std::optional<T> &value) {
        return value ? json::Value(toJson(*value)) : json::Value();
    };
    json::Object details{{"before", side(before)}, {"after", side(after)}};
    details.insert(details.end(), more.begin(), more.end());
    if (verb.empty())
        verb = !before ? "add" : after ? "update" : "remove";
    return ledger.appendAdmin(actor, noun + '.' + verb, name, details);
}

/// Checks the changes against what is stored, and notes when each rule was created.
template<class Rule>
Result<> checkChanges(const std::vector<Stored<Rule>> &stored, std::vector<Change<Rule>> &changes)
{
    const std::string noun = Rule::noun;
    std::map<typename Rule::Id, const Stored<Rule> *> byId;
    std::set<std::string_view> names;
    for (const Stored<Rule> &each : stored) {
        byId.emplace(each.id, &each);
        names.insert(each.rule.name);
    }
    for (Change<Rule> &change : changes) {
        const auto found = byId.find(change.id);
        const Stored<Rule> *current = found == byId.end() ? nullptr : found->second;
        if (change.before != (current ? std::optional(current->rule) : std::nullopt)) {
            return fail(ErrorCode::Conflict,
                        "the " + noun + ' ' + quote(change.before ? change.before->name : change.name())
                            + " was " + (current ? "changed" : "removed") + " elsewhere in the meantime");
        }
        if (current) {
            names.erase(current->rule.name);
            change.createdAt = current->createdAt;
        }
    }
    for (const Change<Rule> &change : changes) {
        if (!change.after)
            continue;
        TW_TRY(validate(*change.after).within(noun + ' ' + quote(change.name())));
        if (!names.insert(change.name()).second)
            return fail(Error{ErrorCode::Conflict,
                              "the " + noun + ' ' + quote(change.name()) + " already exists", "name"});
    }
    return {};
}

template<class Rule>
Result<> applyChanges(Database &database, Ledger &ledger, const Actor &actor, const json::Member &revision,
                      const std::vector<Stored<Rule>> &stored, std::vector<Change<Rule>> &changes)
{
    TW_TRY(checkChanges(stored, changes));
    const std::string table = RuleTable<Rule>::name;
    const Timestamp time = now();
    for (Change<Rule> &change : changes) {
        const bool isNew = number(change.id) == 0;
        const json::Object more{revision, {"id", isNew ? json::Value() : number(change.id)}};
        TW_ASSIGN(const EntryId version,
                  recordChange(ledger, actor, Rule::noun, change.name(), change.before, change.after, more));
        if (!change.after) {
            TW_TRY(database.execute("DELETE FROM " + table + " WHERE id = ?", {number(change.id)}));
            continue;
        }
        change.createdAt = isNew ? time : change.createdAt;
        TW_ASSIGN(const auto id,
                  database.integer("REPLACE INTO " + table + " VALUES (?, ?, ?, ?, ?) RETURNING id",
                                   {isNew ? SqlValue() : number(change.id),
                                    json::write(toJson(*change.after)), change.createdAt, time, version}));
        change.id = typename Rule::Id(id.value_or(0));
    }
    return {};
}

Result<> saveAgent(Database &database, const Agent &agent)
{
    return database.execute("INSERT INTO agents (id, document) VALUES (?, ?) ON CONFLICT DO UPDATE SET "
                            "document = excluded.document",
                            {agent.id, json::write(toStoredJson(agent))});
}

Result<> applyTagChanges(Database &database, Ledger &ledger, const Actor &actor, const Rules &rules,
                         const std::vector<AgentTagsChange> &changes)
{
    for (const AgentTagsChange &change : changes) {
        const Agent *before = rules.findAgent(change.agent);
        if (!before || before->approvedTags != change.before)
            return fail(ErrorCode::Conflict,
                        "the agent " + quote(change.agent) + " was changed elsewhere in the meantime");
        Agent after = *before;
        after.approvedTags = change.after;
        TW_TRY(recordChange<Agent>(ledger, actor, "agent", after.id, *before, after, {}));
        TW_TRY(saveAgent(database, after));
    }
    return {};
}

} // namespace

Result<Rules> RuleStore::load()
{
    Rules rules;
    TW_TRY(m_database.read([&]() -> Result<> {
        TW_ASSIGN(rules.revision, revision());
        TW_ASSIGN(rules.baseline, MembershipStore(m_store).baseline());
        TW_TRY(loadRules(m_database, rules.policies));
        TW_TRY(loadRules(m_database, rules.allowlists));
        TW_TRY(m_database.each(
            "SELECT id, document FROM agents ORDER BY id", {}, [&](const SqlRow &row) -> Result<> {
                TW_ASSIGN(rules.agents.emplace_back(),
                          readDocument(row, 1, "agent " + quote(row.text(0)), agentFromStoredJson));
                return {};
            }));
        return m_database.each("SELECT settings FROM state", {}, [&](const SqlRow &row) -> Result<> {
            TW_ASSIGN(rules.settings, readDocument(row, 0, "the settings", [](const json::Value &object) {
                          return withValues({}, object);
                      }));
            return {};
        });
    }));
    rules.sort();
    addKnowledgeOf(m_store.folder(), rules);
    return rules;
}

Result<std::int64_t> RuleStore::revision()
{
    TW_ASSIGN(const auto revision, m_database.integer("SELECT rules_revision FROM state"));
    if (!revision)
        return fail(ErrorCode::Damaged, "the store is damaged: its settings are missing");
    return *revision;
}

Result<> RuleStore::change(const std::function<Result<bool>(const Rules &, Ledger &)> &work)
{
    bool noLongerEnforcing = false;
    Result<> outcome = m_database.write([&]() -> Result<> {
        TW_ASSIGN(const Rules before, load());
        Ledger ledger(m_store);
        TW_ASSIGN(const bool changed, work(before, ledger));
        if (!changed)
            return {};
        TW_TRY(m_database.execute("UPDATE state SET rules_revision = rules_revision + 1"));
        // The mirror says yes before the commit and no only after it, so a crash errs towards denying.
        TW_ASSIGN(const Rules after, load());
        noLongerEnforcing = !after.enforcesAnything() && m_store.folder().readEnforcement() != false;
        return after.enforcesAnything() ? m_store.folder().writeEnforcement(true) : Result<>();
    });
    if (outcome && noLongerEnforcing)
        std::ignore = mirrorEnforcement();
    return outcome;
}

Result<> RuleStore::mirrorEnforcement()
{
    return m_database.write([&]() -> Result<> {
        TW_ASSIGN(const Rules rules, load());
        return m_store.folder().writeEnforcement(rules.enforcesAnything());
    });
}

Result<ChangeSet> RuleStore::apply(const ChangeSet &changes, const Actor &actor)
{
    return edit(actor, [&](const Rules &) { return changes; });
}

Result<ChangeSet> RuleStore::edit(const Actor &actor,
                                  const std::function<Result<ChangeSet>(const Rules &)> &plan)
{
    ChangeSet changes;
    const auto work = [&](const Rules &rules, Ledger &ledger) -> Result<bool> {
        TW_ASSIGN(changes, plan(rules));
        changes.dropNoOps();

        // It tells RuleHistory which entries were saved together.
        const json::Member next{"revision", rules.revision + 1};
        TW_TRY(applyChanges(m_database, ledger, actor, next, rules.policies, changes.policies));
        TW_TRY(applyChanges(m_database, ledger, actor, next, rules.allowlists, changes.allowlists));
        TW_TRY(applyTagChanges(m_database, ledger, actor, rules, changes.agentTags));
        // On a large trail this takes a while, which a hook should not have to spend.
        const auto looksAtSessions = [](const PolicyChange &change) {
            return change.after && change.after->looksBackAtSession();
        };
        if (std::ranges::any_of(changes.policies, looksAtSessions))
            TW_TRY(CountStore::indexSessions(m_store));
        if (!changes.settings)
            return !changes.isEmpty();
        const auto &[before, after] = *changes.settings;
        if (before != rules.settings)
            return fail(ErrorCode::Conflict, "the settings were changed elsewhere in the meantime");
        TW_TRY(recordChange<Settings>(ledger, actor, "settings", "settings", before, after, {next}));
        TW_TRY(m_database.execute("UPDATE state SET settings = ?", {json::write(toJson(after))}));
        return true;
    };
    TW_TRY(m_store.writeUsingReserve([&] { return change(work); }));
    return changes;
}

Result<std::optional<Agent>> RuleStore::apply(const AgentEdit &edit, const Actor &actor)
{
    std::optional<Agent> after;
    TW_TRY(change([&](const Rules &rules, Ledger &ledger) -> Result<bool> {
        const Agent *stored = rules.findAgent(edit.id);
        const std::optional<Agent> before = stored ? std::optional(*stored) : std::nullopt;
        TW_ASSIGN(after, edit.apply(before));
        if (before == after)
            return false;
        const json::Object more =
            edit.reason.empty() ? json::Object() : json::Object{{"reason", edit.reason}};
        TW_TRY(recordChange(ledger, {edit.by.value_or(actor.name), actor.source}, "agent", edit.id, before,
                            after, more, edit.verb));
        TW_TRY(after ? saveAgent(m_database, *after)
                     : m_database.execute("DELETE FROM agents WHERE id = ?", {edit.id}));
        return true;
    }));
    return after;
}

} // namespace tw
