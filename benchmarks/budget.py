"""Prints the milliseconds that each bot of costly.txt takes to spend one default budget, the longest first."""

import json
import subprocess
import time
from pathlib import Path

from common import PROGRAM, arena

RUNS = 3


def play(game: list[str], script: str) -> tuple[float, str]:
    """The seconds that the quickest of a few matches takes, and the bot's fault."""
    name, *flags = game
    sides = ["predator=", "prey="] if name == "predator" else ["", ""]
    seats = ["-p", sides[0] + arena("costly.lua", script), "-p", sides[1] + "rookie"]
    command = [str(PROGRAM), "run", name, *seats, *flags, "--seed", "1", "--json"]
    command += ["--ticks", "600" if name == "cervi" else "12"]
    runs = []
    for _ in range(RUNS):
        started = time.perf_counter()
        report = subprocess.run(command, capture_output=True, check=False)
        runs.append(time.perf_counter() - started)
    faults = json.loads(report.stdout)["faults"]
    return min(runs), faults[0]["message"] if faults else "no fault"


def main() -> None:
    lines = Path(__file__).with_name("costly.txt").read_text().splitlines()
    harness, *cases = [line for line in lines if not line.startswith("#")]
    rows = []
    for case in cases:
        game, setup, body = (part.strip() for part in case.split("|", 2))
        script = harness.replace("SETUP", setup)
        seconds, fault = play(game.split(), script.replace("BODY", body))
        without, _ = play(game.split(), script.replace("BODY", "error()"))
        rows.append((1000 * (seconds - without), body, "" if "spent its budget" in fault else f"  [{fault}]"))
    for milliseconds, body, remark in sorted(rows, reverse=True):
        print(f"{milliseconds:5.0f}  {body}{remark}")


if __name__ == "__main__":
    main()
