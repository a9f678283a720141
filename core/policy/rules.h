#pragma once

#include "core/effects/knowledge.h"
#include "core/policy/agent.h"
#include "core/policy/allowlist.h"
#include "core/policy/settings.h"

namespace tw {

struct Baseline;

/// Everything that decides a call, as it stood at one moment.
struct Rules {
    std::vector<StoredPolicy> policies; ///< In evaluation order.
    std::vector<StoredAllowlist> allowlists; ///< By name.
    std::vector<Agent> agents; ///< By id.
    Settings settings;
    std::int64_t revision = 0; ///< Changes whenever any of the above does.

    // From the store's folder.
    std::string storeFolder; ///< What `$STORE` stands for.
    std::shared_ptr<const effects::Knowledge> knowledge = effects::Knowledge::builtIn();
    std::optional<Error> knowledgeProblem; ///< A file in `programs/` is broken, so no call can be decided.
    std::shared_ptr<const Baseline> baseline; ///< Null unless the store belongs to a team that has one.

    /// Puts the policies and the allowlists in the orders above.
    void sort()
    {
        sortForEvaluation(policies);
        std::ranges::sort(allowlists, {},
                          [](const StoredAllowlist &list) { return std::string_view(list.rule.name); });
    }

    const Agent *findAgent(std::string_view id) const
    {
        const auto found = std::ranges::lower_bound(
            agents, id, {}, [](const Agent &agent) { return std::string_view(agent.id); });
        return found != agents.end() && found->id == id ? &*found : nullptr;
    }

    /// Whether any call could be blocked. It settles what happens to a call that cannot be decided.
    bool enforcesAnything() const;
    /// The local settings, as far as the baseline lets them go.
    Settings settingsInForce() const;
};

/// How much of each row goes to a team's hub.
enum class Sharing { Decisions, Arguments, Everything };

template<>
struct EnumNames<Sharing> {
    static constexpr std::array<std::string_view, 3> names{"decisions", "arguments", "everything"};
};

/// A team's rules. They decide beside the local ones, and the stricter answer wins.
struct Baseline {
    std::int64_t version = 0;
    Sharing sharing = Sharing::Arguments;
    Rules rules;
    EntryId entry{}; ///< The admin entry that brought it into force.
    std::optional<std::string>
        home; ///< What `~` stands for in it, where the user's $HOME is not to be trusted.
};

template<class Rule>
const Stored<Rule> *findByName(const std::vector<Stored<Rule>> &rules, std::string_view name)
{
    const auto found =
        std::ranges::find(rules, name, [](const auto &stored) { return std::string_view(stored.rule.name); });
    return found == rules.end() ? nullptr : &*found;
}

/// Like findByName, with an error that names the missing rule.
template<class Rule>
Result<Stored<Rule>> requireByName(const std::vector<Stored<Rule>> &rules, std::string_view name)
{
    if (const Stored<Rule> *found = findByName(rules, name))
        return *found;
    return fail(ErrorCode::NotFound, "there is no " + std::string(Rule::noun) + ' ' + quote(name));
}

/// `wanted`, or "wanted 2", "wanted 3" and so on when it is taken.
template<class Rule>
std::string unusedName(const std::vector<Stored<Rule>> &rules, const std::string &wanted)
{
    std::string name = wanted;
    for (int suffix = 2; findByName(rules, name); ++suffix)
        name = wanted + ' ' + std::to_string(suffix);
    return name;
}

} // namespace tw
