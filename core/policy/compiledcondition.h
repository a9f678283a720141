#pragma once

#include "core/policy/condition.h"
#include "core/policy/expression.h"
#include "core/policy/parts.h"

namespace tw {

/// In this order, the truth of several conditions is the least of theirs.
enum class Truth { No, CommandInDoubt, TypeInDoubt, Yes };

/// Fails for a condition that could never be meant, naming the cause.
Result<> checkCondition(const Condition &condition);
/// checkCondition leaves this out, since it is slow. An expression that fails it gives the stricter answer.
Result<> checkExpressions(const Condition &condition);

/// A condition made ready for calls. Immutable, and so safe to share between threads.
class CompiledCondition {
public:
    /// The condition must pass checkCondition. Deny and ask policies `restrict`.
    CompiledCondition(Condition condition, bool restricts);

    Truth truthFor(const json::Value &input, const Part &part, PathResolver &resolver) const;

    const Condition &condition() const { return m_condition; }
    bool isAboutPath() const { return m_condition.argument == pathArgument; }
    bool isAboutCommand() const { return m_condition.argument == commandArgument; }
    bool isPathGlob() const { return isAboutPath() && m_condition.operation == Operator::Glob; }
    /// Whether it names particular files, or whole commands without a wildcard.
    bool isSpecific() const;

private:
    bool isNegated() const;
    /// Without the negation.
    bool fitsText(std::string_view text) const;
    bool fitsPath(const std::string &path, PathResolver &resolver) const;
    Truth truthOfValue(const json::Value &actual) const;

    Condition m_condition;
    bool m_restricts = false;
    std::vector<std::shared_ptr<const Expression>> m_expressions;
    std::vector<PathPattern> m_paths;
};

} // namespace tw
