"""A throwaway home with a project in it, and the only way in which the suite starts programs."""

import contextlib
import json
import os
import signal
import subprocess
import threading
from collections.abc import Iterator
from pathlib import Path
from typing import Any

Json = dict[str, Any]
TIME_LIMIT_SECONDS = 180


class Failure(Exception):
    """Something that should hold does not."""


class Home:
    def __init__(self, folder: Path, program: Path, search_path: list[str]) -> None:
        self.folder = folder
        self.program = str(program)
        self.project = folder / "project"
        self.project.mkdir()
        (folder / "tmp").mkdir()
        # Made from nothing, so that no key, proxy or config folder of the caller's reaches an agent.
        self.environment = {
            "HOME": str(folder), "TMPDIR": str(folder / "tmp"), "SHELL": "/bin/bash", "LANG": "C.UTF-8",
            "PATH": ":".join([*search_path, "/usr/bin", "/bin"]),
        }

    def write(self, name: str, content: str | Json) -> None:
        path = self.folder / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_text(content if isinstance(content, str) else json.dumps(content))

    @contextlib.contextmanager
    def start(self, *command: str) -> Iterator["subprocess.Popen[str]"]:
        """Ends the whole process group, since agents' launchers have children that would outlive them."""
        def stop() -> None:
            with contextlib.suppress(ProcessLookupError):
                os.killpg(process.pid, signal.SIGKILL)

        with subprocess.Popen(command, cwd=self.project, env=self.environment, start_new_session=True,
                              stdin=subprocess.PIPE, stdout=subprocess.PIPE, stderr=subprocess.PIPE,
                              text=True, errors="replace") as process:
            timer = threading.Timer(TIME_LIMIT_SECONDS, stop)
            timer.start()
            try:
                yield process
            finally:
                timer.cancel()
                stop()

    def run(self, *command: str) -> str:
        with self.start(*command) as process:
            output, errors = process.communicate(timeout=TIME_LIMIT_SECONDS)
        if process.returncode != 0:
            name = " ".join([Path(command[0]).name, *command[1:3]])
            raise Failure(f"`{name}` exited {process.returncode}: {(output + errors)[-600:]}")
        return output

    def toolwarden(self, *arguments: str) -> str:
        return self.run(self.program, *arguments)

    def rows(self, *options: str) -> list[Json]:
        lines = self.toolwarden("audit", "search", "--json", "--limit", "0", *options)
        return [json.loads(line) for line in lines.splitlines()]
