#pragma once

#include "core/policy/condition.h"
#include "core/policy/parts.h"

namespace re2 {
class RE2;
}

namespace tw {

/// It may not be ok(). Recent ones are kept, since each run of a hook first checks an expression and then
/// uses it.
std::shared_ptr<const re2::RE2> compiledExpression(const std::string &text);

/// In this order, the truth of several conditions is the least of theirs.
enum class Truth { No, CommandInDoubt, TypeInDoubt, Yes };

/// A condition made ready for calls. Immutable, and so safe to share between threads.
class CompiledCondition {
public:
    /// Fails for a condition that could never be meant, naming the cause. Deny and ask policies `restrict`.
    static Result<CompiledCondition> compile(Condition condition, bool restricts);

    Truth truthFor(const json::Value &input, const Part &part, PathResolver &resolver) const;

    const Condition &condition() const { return m_condition; }
    bool isAboutPath() const { return m_condition.argument == pathArgument; }
    bool isAboutCommand() const { return m_condition.argument == commandArgument; }
    bool isPathGlob() const { return isAboutPath() && m_condition.operation == Operator::Glob; }
    /// Whether it names particular files, or whole commands without a wildcard.
    bool isSpecific() const;

private:
    Result<> compileValue(const json::Value &value);
    bool isNegated() const;
    /// Without the negation.
    bool fitsText(std::string_view text) const;
    bool fitsPath(const std::string &path, PathResolver &resolver) const;
    Truth truthOfValue(const json::Value &actual) const;

    Condition m_condition;
    bool m_restricts = false;
    std::vector<std::shared_ptr<const re2::RE2>> m_expressions;
    std::vector<PathPattern> m_paths;
};

} // namespace tw
