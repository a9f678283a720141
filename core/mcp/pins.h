#pragma once

#include "core/audit/actor.h"
#include "core/audit/scrubber.h"
#include "core/store/state/pinstore.h"
#include "core/store/store.h"

namespace tw::mcp {

/// A tool's definition as its server has just sent it. With no tool, the server's instructions.
struct Offer {
    std::string tool;
    json::Value definition;
};

bool isSameDefinition(const json::Value &a, const json::Value &b);

/// For each offer, the pinned definition if the offer differs from it. It pins those that are new, and
/// records what is new or has changed.
Result<std::vector<std::optional<json::Value>>> compareWithPins(Store &store, const Scrubber &scrubber,
                                                                const std::string &server,
                                                                std::span<const Offer> offers);

/// Pins the changes of these, all or none. It fails if one has changed again since it was read.
Result<> acceptChanges(Store &store, const Actor &actor, std::span<const Pin> shown);

/// The tool, or "(instructions)".
std::string nameOfPin(const Pin &pin);
/// "pinned", "changed", or "changed back" if the server has gone back to the pinned one.
const char *stateOfPin(const Pin &pin);
/// The pinned definition as a person reads it, or the last change to it, as diffLines has that.
std::string describePin(const Pin &pin);
json::Object toJson(const Pin &pin);

} // namespace tw::mcp
