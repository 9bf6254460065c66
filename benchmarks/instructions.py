"""Counts the machine instructions of a decision with callgrind, which no other load on the computer changes.

Give another program, such as an earlier build, to count that one's.
"""

import re
import subprocess
import sys
import tempfile
from pathlib import Path

from common import PROGRAM, arena, chase

IDLE = arena("idle.lua", "function think() end")
TABLES = {
    "Predator, 38 bots that do nothing": ([it.replace("rookie", IDLE) for it in chase(16, 8, 30)], 600),
    "Predator, 38 rookies": (chase(16, 8, 30), 1500),
    "Bomberman, 4 veterans": (["bomberman", "-p", "veteran,count=4"], 4000),
    "Cervi, 8 veterans": (["cervi", "-p", "veteran,count=8"], 1500),
    "Cervi, 2 champions": (["cervi", "-p", "champion,count=2"], 4000),
}


def per_decision(program: Path, setup: list[str], ticks: int) -> float:
    """All that the ticks of a match do, but not its loading."""
    with tempfile.TemporaryDirectory() as folder:
        counts = Path(folder) / "counts"
        counter = [
            "valgrind",
            "--tool=callgrind",
            "--toggle-collect=*Match::tick",
            f"--callgrind-out-file={counts}",
        ]
        match = [str(program), "run", *setup, "--seed", "1", "--rounds", "1000", "--ticks", str(ticks)]
        subprocess.run([*counter, "--compress-strings=no", *match], capture_output=True, check=True)
        text = counts.read_text()
    decisions = re.findall(r"^cfn=.*LuaBot as .*Bot>::answer\ncalls=(\d+)", text, re.MULTILINE)
    return int(re.findall(r"^summary: (\d+)", text, re.MULTILINE)[0]) / sum(map(int, decisions))


def main() -> None:
    program = Path(sys.argv[1]) if len(sys.argv) > 1 else PROGRAM
    for name, (setup, ticks) in TABLES.items():
        print(f"{name:36}{per_decision(program, setup, ticks):12,.0f}")


if __name__ == "__main__":
    main()
