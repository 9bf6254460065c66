"""Times `cabinet grade` on a class of 200, with its pages and without."""

import os
import subprocess
import sys
import tempfile
import time
from pathlib import Path
from zipfile import ZipFile

from common import PROGRAM, ROOT

STUDENTS = 200
GRADE = (
    "grade predator class.zip --side predator --against rookie:70 --against veteran:40 --matches 10 --seed 1"
)


def timed(words: list[str]) -> tuple[float, float]:
    """The seconds and the peak mebibytes."""
    started = time.perf_counter()
    process = subprocess.Popen([PROGRAM, *words], stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL)
    _, status, usage = os.wait4(process.pid, 0)
    if status:
        sys.exit("grading failed")
    return time.perf_counter() - started, usage.ru_maxrss / 1024


def main() -> None:
    bots = [(ROOT / f"scripts/predator/bots/{name}.lua").read_text() for name in ("rookie", "random")]
    with tempfile.TemporaryDirectory() as folder:
        os.chdir(folder)
        with ZipFile(Path("class.zip"), "w") as download:
            for number in range(STUDENTS):
                # Each draws other numbers, so that no two play alike.
                code = f"{bots[number % 4 == 0]}\nfor _ = 1, {number} do math.random() end\n"
                download.writestr(f"Student {number}_{number}_assignsubmission_file_/bot.lua", code)
        for name, flags in [("matches alone", []), ("with --out", ["--out", "marks"])]:
            seconds, mebibytes = timed(GRADE.split() + flags)
            print(f"{name:14}{seconds:7.1f} s{mebibytes:6.0f} MiB")
        print(f"largest page {max(page.stat().st_size for page in Path('marks/students').iterdir()):,} bytes")


if __name__ == "__main__":
    main()
