#include "core/agents/claude/claude.h"
#include "core/agents/cline/cline.h"
#include "core/agents/codex/codex.h"
#include "core/agents/copilot/copilot.h"
#include "core/agents/cursor/cursor.h"
#include "core/agents/gemini/gemini.h"
#include "core/agents/hermes/hermes.h"
#include "core/agents/opencode/opencode.h"
#include "core/agents/pi/pi.h"
#include "core/agents/qwen/qwen.h"

namespace tw {

std::span<const KnownAgent *const> knownAgents()
{
    static const auto all = std::to_array<const KnownAgent *>({
        &qwenAgent(),
        &claudeAgent(),
        &codexAgent(),
        &geminiAgent(),
        &cursorAgent(),
        &hermesAgent(),
        &copilotAgent(),
        &opencodeAgent(),
        &clineAgent(),
        &piAgent(),
    });
    return all;
}

} // namespace tw
