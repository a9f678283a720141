#pragma once

#include "core/agents/codingagent.h"
#include "core/audit/outcome.h"

namespace tw {

/// What the agents are told to wait for a hook.
constexpr std::int64_t hookTimeoutSeconds = 60;

/// The fields that agents' events share, under their commonest names. The tool is left to identify.
Call readCommonFields(const json::Value &event);
/// An answer in the `hookSpecificOutput` form.
json::Value permissionAnswer(std::string_view decision, const std::string &reason);
/// A handler for every tool, in the nesting of matcher and hooks.
json::Value handlerGroup(const std::string &command, HookPhase phase, json::Object options);

/// The lower-case name of an event.
inline std::string eventNameOf(const json::Value &event)
{
    return lowered(trimmed(event["hook_event_name"].text()));
}

} // namespace tw
