"""What must hold for one agent. It plays the same script twice: connected, and then disconnected."""

import json
import subprocess
import sys
from collections.abc import Callable
from pathlib import Path

from .dialects import Call
from .drivers import DRIVERS, PROMPT
from .home import Failure, Home, Json
from .model import Model

ALLOWED = "touch allowed.txt"
DENIED = "touch denied.txt"
READ_SECRET = "cat .env"
FAILING = "exit 3"
WORDS = "hear ye"
POLICY = "Hands off that file"
SECRET = "not-for-the-model"


def require(holds: object, otherwise: str) -> None:
    if not holds:
        raise Failure(otherwise)


def summary(rows: list[Json]) -> list[str]:
    return [f"{row['source']} {row['function']} {json.dumps(row['input'])} {row['status']}" for row in rows]


class Trial:
    def __init__(self, agent: str, home: Home) -> None:
        self.agent = agent
        self.home = home
        self.driver = DRIVERS[agent]
        script = [self.driver.shell(line) for line in (ALLOWED, DENIED, READ_SECRET, FAILING)]
        self.model = Model(self.driver.dialect, [*script, Call(self.driver.mcp_tool, {"words": WORDS})])
        server = [home.program, "mcp", "--name", "crier", "--agent", agent, "--",
                  sys.executable, str(Path(__file__).with_name("mcp_server.py"))]
        self.command = self.driver.configure(home, self.model.url, server)
        home.write("project/.env", f"MOTTO={SECRET}\n")

    def run(self) -> list[bool]:
        # The order matters: the hook's own rows are judged before an import can mend them.
        checks: dict[str, Callable[[], object]] = {
            "an allowed command runs and is one row": self.allowed,
            "a denied command does not run, and the model is told why": self.denied,
            "the secrets pack keeps .env from the model": self.secret,
            "exit 3 is an error with its code, without an import": self.failing,
            "no row is left running": self.settled,
            "an MCP call through hook and proxy is one row": self.mcp,
            "the session has its prompt and its reply, and only the finding that is due": self.session,
            "importing the history adds no row": self.import_again,
            "the session is whole after that": lambda: self.session(is_imported=True),
            "the history alone gives the same functions": self.import_afresh,
            "audit coverage lists nothing": self.coverage,
            "doctor exits 0": lambda: self.home.toolwarden("doctor"),
        }
        with self.model:
            results = [self.report("connects and plays the script", self.connect)]
            if results[0]:
                results += [self.report(title, check) for title, check in checks.items()]
            # Also after a failure, since it tells a broken agent or driver from a broken Toolwarden.
            return [*results, self.report("after disconnect the denied command runs", self.control)]

    def report(self, title: str, check: Callable[[], object]) -> bool:
        try:
            check()
        except (Failure, OSError, subprocess.TimeoutExpired) as error:
            print(f"FAIL {self.agent:8} {title}:", *str(error).split(), flush=True)
            return False
        print(f"ok   {self.agent:8} {title}", flush=True)
        return True

    def play(self) -> None:
        self.model.requests.clear()
        output = self.home.run(*self.command)
        require(self.model.finished(), f"the agent stopped before the script's end: {output[-600:]}")

    def ran(self, command: str) -> bool:
        return (self.home.project / command.split()[-1]).exists()

    def require_row(self, text: str, **wanted: object) -> Json:
        rows = [row for row in self.home.rows() if text in json.dumps(row["input"])]
        require(len(rows) == 1, f"{len(rows)} rows have `{text}`: {summary(rows)}")
        found = {field: rows[0][field] for field in wanted}
        require(found == wanted, f"the row of `{text}` has {found}, not {wanted}")
        return rows[0]

    def connect(self) -> None:
        self.home.toolwarden("connect", self.agent)
        self.home.toolwarden("policy", "add", POLICY, "--action", "deny", "--when", f"@command glob {DENIED}")
        self.home.toolwarden("policy", "packs", "secrets")
        if self.driver.accept_hooks:
            self.driver.accept_hooks(self.home)
        self.play()

    def allowed(self) -> None:
        require(self.ran(ALLOWED), "it did not run")
        self.require_row(ALLOWED, caller=self.agent, decision="allow", status="ok")

    def denied(self) -> None:
        require(not self.ran(DENIED), "it ran")
        require(self.model.heard(POLICY), "the policy's name did not reach the model")
        self.require_row(DENIED, decision="deny", status="denied", policy=POLICY)

    def secret(self) -> None:
        require(not self.model.heard(SECRET), "the secret reached the model")
        self.require_row(READ_SECRET, decision="deny", status="denied")

    def failing(self) -> None:
        self.require_row(FAILING, status="error", exit_code=3)

    def settled(self) -> None:
        rows = self.home.rows()
        require(rows and all(row["status"] != "running" for row in rows), f"the rows are {summary(rows)}")

    def mcp(self) -> None:
        require(self.model.heard(WORDS.upper()), "the server's answer did not reach the model")
        # Only the hook knows the session, so this shows that the row is not the proxy's alone.
        session = self.require_row(ALLOWED)["session"]
        require(session, "the hook recorded no session")
        self.require_row(WORDS, session=session, target="crier", function="shout", status="ok")

    def session(self, is_imported: bool = False) -> None:
        session = self.require_row(ALLOWED)["session"]
        rows = map(json.loads, self.home.toolwarden("session", "show", session, "--json").splitlines())
        events = [row["function"] for row in rows if row["kind"] != "call"]
        events = [event for event in events if event != "session.end"]
        wanted = [["prompt", "reply", "session.start"]]
        # Copilot's hooks carry no reply, and it may write its history only after the last of them.
        if self.agent == "copilot" and not is_imported:
            wanted.append(["prompt", "session.start"])
        require(sorted(events) in wanted, f"its events are {events}")
        listed = [json.loads(line) for line in self.home.toolwarden("session", "list", "--json").splitlines()]
        require(len(listed) == 1 and PROMPT in listed[0]["first_prompt"], f"the sessions are {listed}")
        # The one finding is the attempt to read .env.
        require(listed[0]["findings"] == 1, f"it has {listed[0]['findings']} findings")

    def import_again(self) -> None:
        known = {row["id"] for row in self.home.rows()}
        self.home.toolwarden("audit", "import")
        added = [row for row in self.home.rows() if row["id"] not in known]
        require(not added, f"it added {summary(added)}")

    def import_afresh(self) -> None:
        store = ("--home", str(self.home.folder / "fresh-store"))
        self.home.toolwarden("audit", "import", *store)
        imported = sorted(row["function"] for row in self.home.rows(*store))
        live = sorted(row["function"] for row in self.home.rows() if row["source"] != "import")
        require(live and imported == live, f"the history gives {imported}, and the live run {live}")

    def coverage(self) -> None:
        listed = self.home.toolwarden("audit", "coverage", "--json")
        require(not listed.strip(), f"it lists {listed}")

    def control(self) -> None:
        """Shows that it was the hook, and not the agent's own caution, that stopped the calls."""
        self.home.toolwarden("disconnect", self.agent)
        (self.home.project / DENIED.split()[-1]).unlink(missing_ok=True)
        known = len(self.home.rows())
        self.play()
        require(self.ran(DENIED), "it did not run")
        require(self.model.heard(SECRET), "the secret did not reach the model even so")
        # A proxy that recorded nothing would also have left the MCP call as one row.
        require(len(self.home.rows()) == known + 1, "the proxy's row is not the only new one")
