"""An agent's dispatch loop that asks Toolwarden before each tool call, and reports how the call ended.

    toolwarden agent add helper --tags intern
    toolwarden serve &
    TOOLWARDEN_KEY=$(toolwarden agent key helper) python3 guarded_loop.py
"""

import json
import os
import sys
import time
import urllib.error
import urllib.request
from collections.abc import Callable
from typing import Any


class Refused(Exception):
    """The call must not run. The text is meant for the model."""


class Warden:
    def __init__(self, url: str, key: str) -> None:
        self._url = url
        self._headers = {"X-API-Key": key, "Content-Type": "application/json"}
        # The key is for the service alone, so no proxy gets to see it.
        self._opener = urllib.request.build_opener(urllib.request.ProxyHandler({}))

    def call(self, tool: Callable[..., Any], kind: str, **arguments: Any) -> Any:
        """Runs the tool if it is allowed. No answer from the service counts as a refusal."""
        try:
            body = {"function": tool.__name__, "target_tags": [kind], "input": arguments}
            answer = self._post("check", body)
        except OSError as error:
            raise Refused(f"the call could not be checked: {error}") from error
        if not answer["proceed"]:
            raise Refused(answer["reason"])

        start = time.monotonic()
        try:
            result = tool(**arguments)
        except Exception as error:
            self._report(answer["id"], start, {"error": str(error)})
            raise
        self._report(answer["id"], start, {"result": result})
        return result

    def _report(self, call_id: int | None, start: float, outcome: dict[str, Any]) -> None:
        if call_id is None:
            return
        outcome["duration_ms"] = round((time.monotonic() - start) * 1000)
        try:
            self._post(f"calls/{call_id}/result", outcome)
        except OSError as error:
            print(f"the outcome was not recorded: {error}", file=sys.stderr)

    def _post(self, route: str, body: dict[str, Any]) -> Any:
        data = json.dumps(body, default=str).encode()
        request = urllib.request.Request(f"{self._url}/api/v1/{route}", data, self._headers)
        with self._opener.open(request, timeout=120) as response:
            return json.load(response)


def count_words(text: str) -> int:
    return len(text.split())


def run_shell(command: str) -> str:
    return f"pretended to run {command}"


def main() -> None:
    warden = Warden(os.environ.get("TOOLWARDEN_URL", "http://127.0.0.1:8080"), os.environ["TOOLWARDEN_KEY"])
    # A model would choose these.
    steps: list[tuple[Callable[..., Any], str, dict[str, Any]]] = [
        (count_words, "other", {"text": "doubt never widens access"}),
        (run_shell, "shell", {"command": "make deploy"}),
    ]
    for tool, kind, arguments in steps:
        try:
            print(f"{tool.__name__}: {warden.call(tool, kind, **arguments)}")
        except Refused as refusal:
            print(f"{tool.__name__} was refused: {refusal}")


if __name__ == "__main__":
    main()
