"""What the benchmarks share: the release binary, and open boards to play on."""

import json
import os
import subprocess
import tempfile
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent
PROGRAM = ROOT / os.environ.get("CARGO_TARGET_DIR", "target") / "release" / "cabinet"

_scratch = tempfile.TemporaryDirectory()


def arena(name: str, text: str) -> str:
    """Writes an arena that lasts until the script ends, and gives its path."""
    path = Path(_scratch.name) / name
    path.write_text(text)
    return str(path)


def chase(side: int, cats: int, mice: int) -> list[str]:
    """The arguments for rookies on an open, square Predator board."""
    board = arena(f"open{side}.txt", ("." * side + "\n") * side)
    seats = ["-p", f"predator=rookie,count={cats}", "-p", f"prey=rookie,count={mice}"]
    return ["predator", "--arena", board, *seats]


def bench(setup: list[str], seconds: float) -> dict[str, float]:
    command = [str(PROGRAM), "bench", *setup, "--seed", "1", "--seconds", str(seconds), "--json"]
    speed = json.loads(subprocess.check_output(command))
    if speed["faults"]:
        raise SystemExit(f"a bot faulted, so the figures don't count: {speed['faults'][0]}")
    return {name: value for name, value in speed.items() if isinstance(value, float)}
