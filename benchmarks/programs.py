"""Prints the decisions a second of trivial programs in Predator: the median and the range of five runs."""

import subprocess
import tempfile
from pathlib import Path
from statistics import median

from common import PROGRAM, bench

RUNS = 5


def main() -> None:
    with tempfile.TemporaryDirectory() as folder:
        python, c = Path(folder, "trivial.py"), Path(folder, "starter")
        python.write_text('def think(view):\n    return "left"\n')
        subprocess.run([PROGRAM, "new", "bot", "predator", f"{c}.c"], check=True, capture_output=True)
        for name, bot in {"Python": python, "C": c}.items():
            for cats, mice in (1, 1), (4, 8):
                table = ["predator", "-p", f"predator={bot},count={cats}", "-p", f"prey={bot},count={mice}"]
                rates = [bench(table, seconds=1)["decisions_per_second"] for _ in range(RUNS)]
                print(
                    f"{name}, {cats + mice} seats: {median(rates):,.0f} ({min(rates):,.0f} to {max(rates):,.0f})"
                )


if __name__ == "__main__":
    main()
