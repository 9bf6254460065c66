"""Prints what ten times the rounds, the pieces or the area costs, in time and in memory."""

import json
import subprocess

from common import PROGRAM, arena, chase

RUNS = 5


def cervi(width: int, height: int) -> list[str]:
    field = arena(f"field{width}.yaml", f"{{width: {width}, height: {height}}}")
    return ["cervi", "--arena", field, "-p", "veteran,count=4"]


def bomberman(side: int) -> list[str]:
    """Pillars and random bricks, with a start in each corner."""
    rows = [" ".join("WN" if x % 2 and y % 2 else "RN" for x in range(side)) for y in range(side)]
    starts = [f"{y} {x}" for y in (0, side - 1) for x in (0, side - 1)]
    field = arena(f"bricks{side}.txt", "\n".join([f"{side} {side}", *rows, *starts]))
    return ["bomberman", "--arena", field, "-p", "veteran,count=4"]


def rounds(setup: list[str], count: int) -> list[str]:
    return [*setup, "--rounds", str(count)]


def ticks(setup: list[str], count: int) -> list[str]:
    return [*rounds(setup, count), "--ticks", str(count)]


PAIRS = {
    "Cervi, 10 and 100 rounds": [rounds(cervi(600, 410), count) for count in (10, 100)],
    "Bomberman, 4 and 40 rounds": [rounds(bomberman(13), count) for count in (4, 40)],
    "Predator, 20 and 200 rounds": [rounds(chase(16, 8, 30), count) for count in (20, 200)],
    "Predator, 25 and 250 pieces, equally dense": [
        ticks(chase(*board), 2000) for board in ((40, 5, 20), (126, 50, 200))
    ],
    "Cervi, 600 x 410 and 1900 x 1300": [ticks(cervi(*size), 50_000) for size in ((600, 410), (1900, 1300))],
    "Bomberman, 13 x 13 and 41 x 41": [ticks(bomberman(side), 30_000) for side in (13, 41)],
    "Predator, 80 x 80 and 253 x 253": [ticks(chase(side, 8, 30), 4000) for side in (80, 253)],
}


def cost(setup: list[str]) -> tuple[float, float]:
    """The seconds and the peak MiB of a run, by GNU time."""
    command = ["/usr/bin/time", "--format", "[%e, %M]", str(PROGRAM), "run", *setup, "--seed", "1"]
    report = subprocess.run(command, capture_output=True, text=True, check=True).stderr
    seconds, kibibytes = json.loads(report.splitlines()[-1])
    return seconds, kibibytes / 1024


def main() -> None:
    for name, (small, large) in PAIRS.items():
        runs = [(cost(small), cost(large)) for _ in range(RUNS)]
        (seconds, memory), (more_seconds, more_memory) = (min(side) for side in zip(*runs, strict=True))
        print(f"{name:43}{seconds:5.2f} and {more_seconds:5.2f} s, {memory:3.0f} and {more_memory:3.0f} MiB")


if __name__ == "__main__":
    main()
