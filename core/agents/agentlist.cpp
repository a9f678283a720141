#include "core/agents/claude/claude.h"
#include "core/agents/codex/codex.h"
#include "core/agents/cursor/cursor.h"
#include "core/agents/gemini/gemini.h"
#include "core/agents/hermes/hermes.h"

namespace tw {

std::span<const CodingAgent *const> codingAgents()
{
    static const std::array all{&claudeAgent(), &codexAgent(), &geminiAgent(), &cursorAgent(),
                                &hermesAgent()};
    return all;
}

} // namespace tw
