#pragma once

#include "core/audit/entry.h"

namespace tw {

/// What happens in a session besides calls. Its name is the `function` of its row.
enum class SessionEvent { Start, Prompt, Reply, End };

template<>
struct EnumNames<SessionEvent> {
    static constexpr std::array<std::string_view, 4> names{"session.start", "prompt", "reply", "session.end"};
};

constexpr Kind kindOf(SessionEvent event)
{
    return event == SessionEvent::Prompt  ? Kind::Prompt
           : event == SessionEvent::Reply ? Kind::Reply
                                          : Kind::Session;
}

/// The member of its row's `input` that holds its words.
constexpr std::string_view textKeyOf(Kind kind)
{
    return kind == Kind::Session ? "reason" : "text";
}

/// What was typed or replied, or why the session started or ended.
inline std::string textOfEvent(const Entry &event)
{
    return std::string(valueOf(event.input)[textKeyOf(event.kind)].text());
}

} // namespace tw
