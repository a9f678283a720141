"""The command line. Exits 0 if every check passes, 1 if any fails, and 2 if the suite cannot start."""

import argparse
import os
import tempfile
from pathlib import Path

from .checks import Trial
from .drivers import DRIVERS
from .home import Home
from .network import leave_network


def main() -> int:
    parser = argparse.ArgumentParser(prog="python3 -m tests.agents", description=__doc__)
    parser.add_argument("--toolwarden", required=True, type=Path, metavar="PROGRAM")
    parser.add_argument("--path", required=True, metavar="DIR[:DIR]", help="where agents, node and rg are")
    parser.add_argument("agents", nargs="*", metavar="AGENT", help=f"{', '.join(DRIVERS)} (default: all)")
    options = parser.parse_args()
    if unknown := [agent for agent in options.agents if agent not in DRIVERS]:
        parser.error(f"unknown agent: {', '.join(unknown)}")
    if not options.toolwarden.is_file():
        parser.error(f"no such program: {options.toolwarden}")
    folders = [os.path.abspath(folder) for folder in options.path.split(":")]
    try:
        leave_network()
    except OSError as error:
        parser.exit(2, f"Refusing to run agents without a loopback-only network namespace: {error}\n")

    results: list[bool] = []
    for agent in options.agents or DRIVERS:
        with tempfile.TemporaryDirectory(prefix="toolwarden-agents-", ignore_cleanup_errors=True) as folder:
            home = Home(Path(folder).resolve(), options.toolwarden.resolve(), folders)
            results += Trial(agent, home).run()
    print(f"{results.count(True)} passed, {results.count(False)} failed")
    return 0 if all(results) else 1


if __name__ == "__main__":
    raise SystemExit(main())
