#pragma once

#include "core/base/result.h"
#include "core/json/value.h"

#include <span>

namespace tw::mcp {

/// A line from the client: one JSON-RPC message, or a batch.
struct ClientLine {
    json::Value value;
    /// Why the server might read it otherwise than it was read here.
    std::optional<Error> flaw;

    static ClientLine read(std::string_view text);
};

/// Compared loosely, as a lenient server might.
bool hasMethod(const json::Value &message, std::string_view method);

/// A request that is decided and recorded.
struct DecidedMethod {
    std::string_view name;
    std::string_view subjectKey; ///< The parameter that names the tool, resource or prompt.
    std::string_view noun;
};
/// Null for any other message.
const DecidedMethod *decidedMethodOf(const json::Value &message);

bool asksForInstructions(const json::Value &request);

/// Equal for ids that are equal: 1 and 1.0, but not "1".
std::string keyOfId(const json::Value &id);

/// A failure that the model can act on, in the revision that the request speaks.
json::Value toolErrorFor(const json::Value &request, const std::string &text);
json::Value protocolErrorFor(const json::Value &id, int code, const std::string &text);

constexpr int parseError = -32700;
constexpr int invalidRequest = -32600;
constexpr int internalError = -32603;

} // namespace tw::mcp
