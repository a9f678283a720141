"""Does what a person does under Codex's `/hooks`. Skipping trust by a flag would leave `doctor` unhappy."""

import json

from .home import Failure, Home, Json


def list_hooks(home: Home) -> list[Json]:
    messages: list[Json] = [
        {"id": 1, "method": "initialize", "params": {"clientInfo": {"name": "tests", "version": "1"}}},
        {"method": "initialized"},
        {"id": 2, "method": "hooks/list", "params": {"cwds": [str(home.project)]}},
    ]
    with home.start("codex", "app-server") as server:
        assert server.stdin and server.stdout
        # The input stays open, because the server quits at its end without answering.
        print(*map(json.dumps, messages), sep="\n", file=server.stdin, flush=True)
        for reply in map(json.loads, server.stdout):
            if reply.get("id") == 2:
                if "result" not in reply:
                    raise Failure(f"Codex would not list its hooks: {reply}")
                return [hook for folder in reply["result"]["data"] for hook in folder["hooks"]]
    raise Failure("Codex ended without listing its hooks")


def trust_hooks(home: Home) -> None:
    hooks = list_hooks(home)
    with (home.folder / ".codex/config.toml").open("a") as config:
        for hook in hooks:
            config.write(f'[hooks.state.{json.dumps(hook["key"])}]\ntrusted_hash = "{hook["currentHash"]}"\n')
