#pragma once

#include "core/policy/conditions/condition.h"
#include "core/policy/conditions/expression.h"
#include "core/policy/parts.h"

#include <bitset>

namespace tw {

using EffectKinds = std::bitset<EnumNames<EffectKind>::names.size()>;

/// In this order, the truth of several conditions is the least of theirs.
enum class Truth { No, CommandInDoubt, TypeInDoubt, Yes };

/// Fails for a condition that could never be meant, naming the cause.
Result<> checkCondition(const Condition &condition);
/// checkCondition leaves this out, since it is slow. An expression that fails it gives the stricter answer.
Result<> checkExpressions(const Condition &condition);

/// A condition made ready for calls. Immutable, and so safe to share between threads.
class CompiledCondition {
public:
    struct Context {
        bool restricts = false; ///< Its policy denies or asks.
        std::string home; ///< What `~` stands for.
    };

    /// The condition must pass checkCondition.
    static std::unique_ptr<const CompiledCondition> of(const Condition &condition, const Context &context);

    CompiledCondition(Condition condition, const Context &context);
    virtual ~CompiledCondition() = default;

    /// By default, of the call's argument of that name.
    virtual Truth truthFor(const json::Value &input, const Part &part, PathResolver &resolver) const;
    /// Whether it names particular things, so that an allow with it is an exception inside a wrapper too.
    virtual bool isSpecific() const { return false; }
    virtual PartsWanted partsWanted() const { return {}; }
    /// Those for which it could hold.
    virtual EffectKinds effectKinds() const { return EffectKinds().set(); }

    const Condition &condition() const { return m_condition; }

protected:
    bool restricts() const { return m_restricts; }
    bool isNegated() const;
    /// Without the negation.
    bool fitsText(std::string_view text) const;

private:
    Truth truthOfValue(const json::Value &actual) const;

    Condition m_condition;
    bool m_restricts = false;
    std::vector<std::unique_ptr<const Expression>> m_expressions;
};

} // namespace tw
