#pragma once

#include "core/policy/engine.h"
#include "core/policy/facts.h"
#include "core/policy/rules.h"

#include <unordered_set>

namespace tw {

struct PartDecision {
    Part part;
    Decision decision;
    std::optional<std::size_t> effect; ///< The index of the part's effect that has that answer.

    const Part *decidingEffect() const { return effect ? &part.effects[*effect] : nullptr; }
    /// It is one that only deny and ask policies see, and none of them minds it.
    bool isSilent() const { return part.role != Part::Role::Own && !decision.policy; }
};

/// The index of the part whose answer is the call's: the strictest.
std::size_t decidingPart(const std::vector<PartDecision> &parts);

/// Decides calls under one set of rules: resolves tags, then allowlists, policies and the default.
/// An answer depends only on the rules, the call and the facts. Immutable, and so safe to share between
/// threads.
class Decider {
public:
    /// `home` is what `~` stands for in the rules.
    Decider(Rules rules, const std::string &home);

    /// `alsoHeldTo` names an allowlist that applies whether or not it is assigned to the caller.
    Decision decide(const Call &call, const Facts &facts,
                    std::optional<AllowlistId> alsoHeldTo = std::nullopt) const;

    /// The same, with what the call does, which is worked out whether or not a policy asks about it.
    std::pair<Decision, Effects>
    decideWithEffects(const Call &call, const Facts &facts,
                      std::optional<AllowlistId> alsoHeldTo = std::nullopt) const;
    Effects effectsOf(const Call &call, const Facts &facts) const;

    /// The answers of these rules and of the others, for which the call is taken apart only once.
    std::pair<Action, Action> decideWith(const Decider &other, const Call &call, const Facts &facts) const;

    /// The ranks of the policies whose tags and allowed functions fit the call.
    std::vector<Engine::Rank> policiesFor(const Call &call, const Facts &facts) const;

    /// Whether any arguments could get the call through.
    bool couldAllow(const Call &call, const Facts &facts) const;

    /// With the tags that policies see. Those that nothing says anything about stay unset.
    Call withResolvedTags(Call call) const;
    /// What the policies make of each part, whatever the allowlists say.
    std::vector<PartDecision> decideParts(const Call &call, const Facts &facts) const;
    /// One judgement for each of the engine's policies.
    std::vector<Judgement> explain(const Call &call, const Facts &facts, const Part &part,
                                   const Part *effect = nullptr) const;

    const Agent *agentWithKey(std::string_view key) const;

    const Rules &rules() const { return *m_rules; }
    const Engine &engine() const { return m_engine; }

private:
    using NameSet = std::unordered_set<std::string, StringHash, std::equal_to<>>;

    struct CompiledAllowlist {
        NameSet tools;
        NameSet agents;
        Strings tagPatterns;

        bool appliesTo(const Call &call, const Subject &subject) const;
        bool admits(const Call &call) const;
    };

    /// The call as policies see it. The result points into the call, this object and `storage`.
    Subject subjectOf(const Call &call, Timestamp time, Strings &storage) const;
    /// What refuses a call before any policy is tried.
    std::optional<Decision> refusalOf(const Call &call, const Subject &subject,
                                      std::optional<AllowlistId> alsoHeldTo) const;
    Decision decide(const Call &call, const Facts &facts, std::optional<AllowlistId> alsoHeldTo,
                    Effects *effects) const;
    PathResolver resolverFor(const Call &call, const Facts &facts) const;
    std::vector<Part> takeApart(const CallToRead &call, PartsWanted wanted, PathResolver &resolver,
                                Effects *effects = nullptr) const;
    PartDecision decideOwn(Part part, const Subject &subject, bool isOnlyPart) const;
    std::vector<PartDecision> decideEach(std::vector<Part> parts, const Subject &whole,
                                         PathResolver &resolver) const;
    Strings withConfiguredTags(const Call &mcpCall) const;
    std::span<const std::string> tagsOf(const std::optional<Strings> &stated, const std::string &agent) const;

    std::shared_ptr<const Rules> m_rules;
    Engine m_engine;
    std::vector<CompiledAllowlist> m_allowlists;
    std::unordered_map<std::string, std::size_t> m_agentsByKeyHash;
};

} // namespace tw
