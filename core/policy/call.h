#pragma once

#include "core/base/enumnames.h"
#include "core/base/ids.h"
#include "core/base/timestamp.h"
#include "core/json/value.h"

#include <array>

namespace tw {

constexpr std::size_t maxCallBytes = std::size_t(32) << 20;

/// Stands in the trail for a tool whose name could not be read.
constexpr const char *unnamedFunction = "(unnamed)";

/// What an agent asks to do. Empty text means that the value is not known.
struct Call {
    std::string function;
    json::Value input;
    std::string caller;
    std::optional<Strings> callerTags; ///< When left out, the caller's approved tags are used.
    std::string target;
    std::optional<Strings> targetTags;
    std::string cwd;
    std::string session;
    std::string skill;
    std::string callId;
    std::string subagent;
};

Result<Call> callFromJson(const json::Value &object);
Result<Call> parseCall(std::string_view text);
/// Without the fields that are not known.
json::Object toJson(const Call &call);
/// The refusal of a call of more than maxCallBytes.
Error callTooLarge();

enum class Action { Allow, Deny, Ask };

template<>
struct EnumNames<Action> {
    static constexpr std::array<std::string_view, 3> names{"allow", "deny", "ask"};
};

constexpr int strictnessOf(Action action)
{
    return action == Action::Deny ? 2 : action == Action::Ask ? 1 : 0;
}

constexpr Action stricter(Action a, Action b)
{
    return strictnessOf(a) >= strictnessOf(b) ? a : b;
}

struct Constraint;

struct Decision {
    static constexpr std::uint32_t noRank = std::numeric_limits<std::uint32_t>::max();
    static constexpr std::size_t mostEarlierRows = 100;

    Action action = Action::Allow;
    std::optional<std::string> policy; ///< The policy that decided.
    std::optional<std::string> allowlist; ///< The allowlist that refused.
    std::string reason;
    bool byDefault = false; ///< It is the answer for unmatched calls.
    EntryId ruleVersion{}; ///< The admin entry that shows the deciding rule as it stood.

    std::int64_t baseline = 0; ///< Its version, if the answer is that of a team's baseline.
    bool restsOnDoubt = false;

    std::uint32_t rank = noRank; ///< The deciding policy's place among the rules that decided.
    const Constraint *failedConstraint = nullptr; ///< Owned by the engine that decided.

    std::vector<EntryId> earlierRows; ///< The calls that met the deciding policy's `after`, the latest first.
    std::optional<Timestamp> liftsAt; ///< When they will no longer meet it.

    bool matched() const { return policy || allowlist; }
    /// The call was refused before any policy was tried.
    bool precedesPolicies() const { return !policy && !byDefault && !restsOnDoubt; }
};

json::Object toJson(const Decision &decision);
/// What to tell a caller that was refused. For an allowlist it is exactly the list's message.
std::string describeRefusal(const Decision &decision);

} // namespace tw
