#pragma once

#include "core/policy/memory/callmemory.h"
#include "core/policy/policy.h"

namespace tw {

/// A part of a call, or one of its effects, that meets a counter's conditions.
struct PartHit {
    std::size_t part = 0;
    const Strings *commands = nullptr; ///< Tells commands apart, and is not to be read.
    std::size_t source = 0;
    std::optional<EffectKind> effect;
    Truth truth = Truth::Yes;

    /// Equal for the hits that make up one command, or one file.
    std::pair<const Strings *, std::size_t> origin() const
    {
        return {commands, effect ? source : commands ? 0 : part};
    }
};

/// The counters that a set of policies needs. Immutable, and so safe to share between threads.
class Counters {
public:
    /// The policies must outlive it.
    Counters(std::span<const StoredPolicy> policies, const std::string &home,
             std::span<const StoredPolicy> ofBaseline = {});

    bool empty() const { return m_all.empty(); }
    const std::vector<Counter> &all() const { return m_all; }
    /// The place among all() of the counter for a lookback of an enabled policy.
    std::size_t placeOf(const Lookback &lookback) const { return m_places.at(&lookback); }
    /// Changes with the set of counters.
    std::int64_t signature() const { return m_signature; }
    /// What a call must be taken apart into, both for its marks and for its parts to count for each other.
    PartsWanted partsWanted() const { return m_wanted; }

    /// `targetTags` are the call's as policies see them.
    CountMarks marksOf(const Call &call, std::span<const std::string> targetTags, std::span<const Part> parts,
                       PathResolver &resolver) const;
    /// In order, for a call that the counter counts. None if it does not look at parts.
    static std::vector<PartHit> hitsOf(const Counter &counter, const Call &call, std::span<const Part> parts,
                                       PathResolver &resolver);

private:
    void add(const Policy &policy, const Lookback &lookback, bool restricts, const std::string &home);

    std::vector<Counter> m_all;
    std::unordered_map<const Lookback *, std::size_t> m_places;
    std::int64_t m_signature = 0;
    PartsWanted m_wanted{.commands = false};
};

/// Equal for the same function and arguments, in whatever order their keys come.
std::int64_t digestOfCall(const Call &call);

} // namespace tw
