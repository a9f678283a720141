#pragma once

#include "core/insight/lint/traffic.h"
#include "core/policy/rules.h"

namespace tw {

enum class FlawType { Unreachable, Tie, UnknownArgument, UnknownTag, Expired };

template<>
struct EnumNames<FlawType> {
    static constexpr std::array<std::string_view, 5> names{"unreachable", "tie", "unknown_argument",
                                                           "unknown_tag", "expired"};
};

/// Something about a valid policy that its author is unlikely to have meant.
struct Flaw {
    FlawType type{};
    std::string policy;
    std::string message;
    Strings others; ///< The policies that cover it, or the one that it ties with.
    std::optional<Call> call; ///< For a tie, one on which the two disagree.
    /// An unknown tag that is like no known one. It is less likely a slip than a tag for agents still to
    /// come.
    std::string awaitedTag;
};

json::Object toJson(const Flaw &flaw);

/// Takes out the flaws that have an `awaitedTag`, and returns one sentence for all; empty if there are none.
std::string takeAwaitedTags(std::vector<Flaw> &flaws);

/// Returns whether to go on.
using LintProgress = std::function<bool(std::int64_t done, std::int64_t total)>;

/// The flaws of the enabled policies, in evaluation order. Only some, if `progress` says to stop.
std::vector<Flaw> lintPolicies(const Rules &rules, const Traffic &traffic, const LintProgress &progress = {});

} // namespace tw
