#pragma once

#include "core/policy/engine.h"
#include "core/policy/facts.h"
#include "core/policy/memory/earliercalls.h"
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

/// A call, taken apart as one set of rules needs it.
struct PreparedCall {
    const Call &call;
    Timestamp time;
    PathResolver resolver;
    std::tuple<ToolUse, PartsWanted, Action> form; ///< What its parts depend on.
    std::vector<Part> parts;
    CountMarks marks;
    std::unique_ptr<PreparedCall> forBaseline;
};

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

    Effects effectsOf(const Call &call, const Facts &facts) const;

    /// The first half of decide(). It fills in `effects` whether or not a policy asks about them.
    PreparedCall prepare(const Call &call, const Facts &facts, Effects *effects = nullptr) const;
    /// For a call that other rules have prepared, which spares taking it apart again.
    PreparedCall prepareLike(const PreparedCall &other, const Facts &facts) const;
    /// The second half, which uses up the call's parts.
    Decision decide(PreparedCall &prepared, CallMemory *memory,
                    std::optional<AllowlistId> alsoHeldTo = std::nullopt) const;

    /// The decider of the rules that gave the answer: this one, or the baseline's.
    const Decider &authorOf(const Decision &decision) const
    {
        return decision.baseline > 0 ? *m_baseline : *this;
    }
    /// False if its author only observes.
    bool enforces(const Decision &decision) const
    {
        return authorOf(decision).rules().settings.mode == Mode::Enforce;
    }
    /// Null without one. The functions below that name policies or parts speak only of their own rules.
    const Decider *baseline() const { return m_baseline.get(); }

    /// The ranks of the policies whose tags and allowed functions fit the call.
    std::vector<Engine::Rank> policiesFor(const Call &call, const Facts &facts) const;

    /// Whether any arguments could get the call through.
    bool couldAllow(const Call &call, const Facts &facts) const;

    /// The same, heeding the mode and the baseline.
    bool couldProceed(const Call &call, const Facts &facts) const;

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
    /// The baseline's too.
    const Counters &counters() const { return m_counters; }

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
    PreparedCall prepare(const Call &call, const Facts &facts, PartsWanted wanted, Effects *effects,
                         const PreparedCall *other = nullptr) const;
    Decision decideLocally(PreparedCall &prepared, CallMemory *memory,
                           std::optional<AllowlistId> alsoHeldTo) const;
    void prepareBaseline(PreparedCall &prepared, const Facts &facts) const;
    Decision decideByBaseline(PreparedCall &prepared, CallMemory *memory) const;
    Decision stricterOf(Decision local, Decision team) const;
    PartsWanted everyPart() const;
    EarlierCalls earlierCallsOf(PreparedCall &prepared, CallMemory *memory) const;
    PathResolver resolverFor(const Call &call, const Facts &facts) const;
    std::vector<Part> takeApart(const CallToRead &call, PartsWanted wanted, PathResolver &resolver,
                                Effects *effects = nullptr) const;
    PartDecision decideOwn(Part part, const Subject &subject, bool isOnlyPart) const;
    std::vector<PartDecision> decideEach(PreparedCall &prepared, Subject whole, CallMemory *memory) const;
    Strings withConfiguredTags(const Call &mcpCall) const;
    std::span<const std::string> tagsOf(const std::optional<Strings> &stated, const std::string &agent) const;

    std::shared_ptr<const Rules> m_rules;
    std::unique_ptr<const Decider> m_baseline;
    Engine m_engine;
    Counters m_counters;
    PartsWanted m_partsWanted;
    std::vector<CompiledAllowlist> m_allowlists;
    std::unordered_map<std::string, std::size_t> m_agentsByKeyHash;
};

} // namespace tw
