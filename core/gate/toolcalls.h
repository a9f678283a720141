#pragma once

#include "core/base/result.h"
#include "core/json/value.h"

// Tool calls as model APIs return them: Anthropic, OpenAI Chat, OpenAI Responses and Gemini.

namespace tw {

struct ToolCall {
    enum class Shape { Anthropic, OpenAiChat, OpenAiResponses, OpenAiResponsesCustom, Gemini };

    Shape shape = Shape::Anthropic;
    std::string text; ///< The item exactly as it was written.
    std::string name; ///< Its first readable name, or a stand-in.
    std::string id;
    json::Value input;
    std::optional<Error> flaw; ///< Why it must be refused whatever its name.
};

/// The tool calls in a JSON array of content blocks or tool calls. Text and other blocks are left out.
Result<std::vector<ToolCall>> readToolCalls(std::string_view text);

/// The answer that the call's provider expects for a call that failed.
json::Value errorResultFor(const ToolCall &call, const std::string &message);

} // namespace tw
