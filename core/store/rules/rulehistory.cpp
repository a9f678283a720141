#include "core/store/rules/rulehistory.h"

#include "core/audit/query.h"
#include "core/store/sql/database.h"

#include <map>

namespace tw {
namespace {

/// Follows one kind of rule through its changes.
template<class Rule>
class RuleLineage {
public:
    Result<> apply(const Entry &change, const json::Value &details,
                   Result<Rule> (*fromJson)(const json::Value &))
    {
        // A rule is as old as its first entry, and stays so when its removal is undone.
        const std::int64_t id = details["id"].integer().value_or(0);
        Stored<Rule> stored{.id = typename Rule::Id(number(change.id)), .createdAt = change.time};
        if (auto earlier = details["before"].isNull()
                               ? typename ByName::node_type()
                               : m_present.extract(std::string(details["before"]["name"].text())))
            stored = std::move(earlier.mapped());
        else if (const auto removed = m_removed.find(id); id != 0 && removed != m_removed.end())
            stored = removed->second;

        if (details["after"].isNull()) {
            m_removed.insert_or_assign(id, std::move(stored));
            return {};
        }
        TW_ASSIGN(stored.rule, fromJson(details["after"]));
        stored.updatedAt = change.time;
        stored.version = change.id;
        m_saved.push_back(std::move(stored));
        return {};
    }

    /// Within one version, a rule may take the name that another gives up.
    void endVersion()
    {
        for (const Stored<Rule> &stored : std::exchange(m_saved, {}))
            m_present.insert_or_assign(stored.rule.name, stored);
    }

    /// By name.
    std::vector<Stored<Rule>> rules() const
    {
        std::vector<Stored<Rule>> all;
        for (const auto &[name, stored] : m_present)
            all.push_back(stored);
        return all;
    }

private:
    using ByName = std::map<std::string, Stored<Rule>>;

    ByName m_present;
    std::vector<Stored<Rule>> m_saved;
    std::map<std::int64_t, Stored<Rule>> m_removed;
};

} // namespace

std::string RuleVersion::summary() const
{
    using enum ChangeNote::Type;
    std::vector<ChangeNote> notes;
    for (const Entry &change : changes)
        notes.push_back({change.function.ends_with(".add")      ? Add
                         : change.function.ends_with(".remove") ? Remove
                                                                : Update});
    if (notes.size() > 1)
        return summarizeChanges(notes);

    const Entry &change = changes.front();
    const std::string noun = change.function.substr(0, change.function.find('.'));
    if (noun == "settings") {
        const json::Value details = valueOf(change.input);
        return joined(describeDifferences(details["before"], details["after"]), "; ");
    }
    constexpr std::array verbs{"added ", "changed ", "removed "};
    return verbs.at(std::size_t(notes.front().type)) + noun + ' ' + quote(change.target.value_or(""));
}

Result<RuleHistory> RuleHistory::load(Store &store)
{
    // Changes that came in with another store's export were not made here.
    TW_ASSIGN(
        const std::vector<EntryId> ids,
        databaseOf(store).ids(
            "SELECT id FROM " + databaseOf(store).ownAdminEntries()
            + " "
              "AND (function GLOB 'policy.*' OR function GLOB 'allowlist.*' OR function = 'settings.update') "
              "AND input GLOB '{\"before\":*' ORDER BY +id"));

    RuleHistory history;
    std::vector<RuleVersion> &versions = history.m_versions;
    std::optional<std::int64_t> lastRevision;
    TW_TRY(Ledger(store).each(ids, [&](StoredEntry stored) {
        Entry entry = toEntry(std::move(stored));
        const std::optional<std::int64_t> revision = valueOf(entry.input)["revision"].integer();
        // Entries without a revision belong together if one follows the other at once.
        const Entry *last = versions.empty() ? nullptr : &versions.back().changes.back();
        const bool continues =
            last && revision == lastRevision
            && (revision
                || (number(entry.id) == number(last->id) + 1 && entry.time - last->time <= Milliseconds(2)));
        if (!continues)
            versions.push_back(
                {std::ssize(versions) + 1, entry.time, {entry.caller.value_or(""), entry.source}});
        versions.back().changes.push_back(std::move(entry));
        lastRevision = revision;
        return Result<>();
    }));
    return history;
}

std::int64_t RuleHistory::versionBefore(EntryId id) const
{
    return std::ranges::lower_bound(m_versions, id, {},
                                    [](const RuleVersion &each) { return each.changes.front().id; })
           - m_versions.begin();
}

Result<std::int64_t> RuleHistory::parseVersion(std::string_view text) const
{
    if (const std::optional<std::int64_t> version = parseInteger(text)) {
        if (*version < 0 || *version > std::ssize(m_versions))
            return fail(ErrorCode::NotFound, "there is no version " + std::string(text) + "; the latest is "
                                                 + std::to_string(m_versions.size()));
        return *version;
    }
    TW_ASSIGN(Timestamp time, parseMoment(text));
    // Times are shown to the second, and one that is shown means its version.
    if (time == std::chrono::floor<std::chrono::seconds>(time) && text.find('.') == std::string_view::npos)
        time += Milliseconds(999);
    const auto last = std::find_if(m_versions.rbegin(), m_versions.rend(),
                                   [&](const RuleVersion &version) { return version.time <= time; });
    return m_versions.rend() - last;
}

Result<Rules> RuleHistory::rulesAt(std::int64_t version) const
{
    Rules rules;
    RuleLineage<Policy> policies;
    RuleLineage<Allowlist> allowlists;
    const auto apply = [&](const Entry &change) -> Result<> {
        const json::Value details = valueOf(change.input);
        if (change.function.starts_with(Policy::noun))
            return policies.apply(change, details, policyFromStoredJson);
        if (change.function.starts_with(Allowlist::noun))
            return allowlists.apply(change, details, allowlistFromJson);
        TW_ASSIGN(rules.settings, withValues({}, details["after"]));
        return {};
    };
    for (const RuleVersion &each : std::span(m_versions).first(version)) {
        for (const Entry &change : each.changes)
            TW_TRY(apply(change).within("the record of version " + std::to_string(each.number)
                                        + " cannot be read"));
        policies.endVersion();
        allowlists.endVersion();
    }
    rules.policies = policies.rules();
    rules.allowlists = allowlists.rules();
    rules.sort();
    return rules;
}

} // namespace tw
