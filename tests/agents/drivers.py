"""How each agent is given the model and the MCP server, and run with nobody there to approve its calls."""

import json
from collections.abc import Callable
from typing import NamedTuple

from .codex_trust import trust_hooks
from .dialects import ANTHROPIC, CODE_MODE, GEMINI, Call, Dialect
from .home import Home

KEY = "dummy-key"
PROMPT = "Do the chores."
# Copilot and OpenCode choose their tools and limits by the model's name, so it has to be one they know.
KNOWN_MODEL = "claude-sonnet-4-5"


class Driver(NamedTuple):
    dialect: Dialect
    shell: Callable[[str], Call]
    mcp_tool: str
    # Takes the model's URL and the MCP server's command. Gives the command that runs the agent.
    configure: Callable[[Home, str, list[str]], list[str]]
    accept_hooks: Callable[[Home], None] | None = None


def claude(home: Home, url: str, server: list[str]) -> list[str]:
    home.environment.update(ANTHROPIC_BASE_URL=url, ANTHROPIC_API_KEY=KEY,
                            CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC="1")
    home.write(".claude.json", {"mcpServers": {"crier": {"command": server[0], "args": server[1:]}}})
    home.write(".claude/settings.json", {"permissions": {"allow": ["Bash", "mcp__crier"]}})
    return ["claude", "--print", PROMPT, "--permission-mode", "default"]


def codex(home: Home, url: str, server: list[str]) -> list[str]:
    home.environment.update(SCRIPTED_KEY=KEY)
    home.write(".codex/config.toml", f"""model_provider = "scripted"
[model_providers.scripted]
name = "Scripted"
base_url = "{url}/v1"
env_key = "SCRIPTED_KEY"
[mcp_servers.crier]
command = {json.dumps(server[0])}
args = {json.dumps(server[1:])}
required = true
""")
    return ["codex", "exec", "--skip-git-repo-check", "--dangerously-bypass-approvals-and-sandbox", PROMPT]


def gemini(home: Home, url: str, server: list[str]) -> list[str]:
    home.environment.update(GOOGLE_GEMINI_BASE_URL=url, GEMINI_API_KEY=KEY)
    home.write(".gemini/settings.json", {
        "security": {"auth": {"selectedType": "gemini-api-key"}, "folderTrust": {"enabled": False}},
        "privacy": {"usageStatisticsEnabled": False},
        "mcpServers": {"crier": {"command": server[0], "args": server[1:]}},
    })
    # Without a named model, Gemini CLI first asks a model which one to use.
    return ["gemini", "--approval-mode", "yolo", "--model", "gemini-2.5-pro", "--prompt", PROMPT]


def copilot(home: Home, url: str, server: list[str]) -> list[str]:
    home.environment.update(COPILOT_PROVIDER_BASE_URL=url, COPILOT_PROVIDER_TYPE="anthropic",
                            COPILOT_PROVIDER_API_KEY=KEY, COPILOT_MODEL=KNOWN_MODEL, COPILOT_OFFLINE="true")
    home.write(".copilot/mcp-config.json", {
        "mcpServers": {"crier": {"type": "local", "command": server[0], "args": server[1:], "tools": ["*"]}},
    })
    return ["copilot", "--allow-all-tools", "--no-auto-update", "--prompt", PROMPT]


def opencode(home: Home, url: str, server: list[str]) -> list[str]:
    home.environment.update(OPENCODE_DISABLE_MODELS_FETCH="1", OPENCODE_DISABLE_AUTOUPDATE="1")
    # Before it loads any plugin, OpenCode waits for an npm install, which would retry for over a minute.
    home.environment.update(npm_config_offline="true")
    home.write(".config/opencode/opencode.json", {
        "provider": {"anthropic": {"options": {"baseURL": f"{url}/v1", "apiKey": KEY}}},
        "mcp": {"crier": {"type": "local", "command": server}},
    })
    return ["opencode", "run", "--auto", "--model", f"anthropic/{KNOWN_MODEL}", PROMPT]


DRIVERS = {
    "claude": Driver(ANTHROPIC, lambda line: Call("Bash", {"command": line}), "mcp__crier__shout", claude),
    "codex": Driver(CODE_MODE, lambda line: Call("exec_command", {"cmd": line}), "mcp__crier__shout", codex,
                    trust_hooks),
    "gemini": Driver(GEMINI, lambda line: Call("run_shell_command", {"command": line}), "mcp_crier_shout",
                     gemini),
    "copilot": Driver(ANTHROPIC, lambda line: Call("bash", {"command": line, "description": "A chore"}),
                      "crier-shout", copilot),
    "opencode": Driver(ANTHROPIC, lambda line: Call("bash", {"command": line}), "crier_shout", opencode),
}
