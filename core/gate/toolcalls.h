#pragma once

#include "core/base/result.h"
#include "core/policy/call.h"

// Tool calls as model APIs return them: Anthropic, OpenAI Chat, OpenAI Responses and Gemini.

namespace tw {

struct ToolCall {
    /// An Unknown one looks like a call, but is in none of the other shapes.
    enum class Shape { Anthropic, OpenAiChat, OpenAiResponses, Gemini, Unknown };

    Shape shape = Shape::Anthropic;
    std::string text; ///< The item exactly as it was written.
    std::string name; ///< Its first readable name, or a stand-in.
    std::string id;
    std::string type; ///< Such as "shell_call".
    std::string nameSpace;
    json::Value input;
    std::optional<Error> flaw; ///< Why it must be refused whatever its name.

    /// What an allowlist names before a slash: the namespace, or the MCP server that it stands for.
    std::string target() const;
    /// What is to be decided: one call, or one for each command of a `shell_call`. `origin` gives the caller.
    std::vector<Call> calls(Call origin) const;
};

/// The tool calls in a JSON array of content blocks or tool calls. Text, results and the tools
/// that the provider runs itself are left out.
Result<std::vector<ToolCall>> readToolCalls(std::string_view text);

/// The answer that the call's provider expects for a call that failed.
json::Value errorResultFor(const ToolCall &call, const std::string &message);

} // namespace tw
