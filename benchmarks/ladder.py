"""Prints how the bundled bots rank: at each game's default table, on every arena, and against simple rivals.

Give the names of games to rank only those.
"""

import json
import subprocess
import sys
import tempfile
from itertools import pairwise
from pathlib import Path
from statistics import mean
from typing import Any

from common import PROGRAM, ROOT

TIERS = ["champion", "veteran", "rookie", "random"]
SEED = 2027  # no bot was tuned on it
TABLE_MATCHES, ARENA_MATCHES = 60, 10
# Four cats would never find two mice there, so a crowd plays, for its catches.
PRAIRIE = ["--seats", "predator=48,prey=48", "--ticks", "100"]

Row = dict[str, Any]


def tournament(game: str, entrants: list[str], matches: int, *flags: str) -> list[Row]:
    command = [
        str(PROGRAM),
        "tournament",
        game,
        *entrants,
        "--matches",
        str(matches),
        "--seed",
        str(SEED),
        *flags,
    ]
    standings: list[Row] = json.loads(subprocess.check_output([*command, "--json"]))["standings"]
    if any(row["faults"] for row in standings):
        raise SystemExit(f"a bot faulted, so the figures don't count: {' '.join(command)}")
    return standings


def print_table(heads: list[str], rows: dict[str, list[str]]) -> None:
    print("|", " | ".join(heads), "|\n" + "|---" * len(heads) + "|")
    for name, cells in rows.items():
        print("|", " | ".join([name, *cells]), "|")
    print(flush=True)


def arenas(game: str) -> list[str]:
    return sorted(path.stem for path in (ROOT / "arenas" / game).iterdir())


def ratings(game: str) -> None:
    by_side: dict[str, dict[str, str]] = {}
    for row in tournament(game, TIERS, TABLE_MATCHES):
        by_side.setdefault(row["side"] or game, {})[row["name"]] = f"{row['rating']:.0f}"
    print_table(
        ["Rating", *TIERS], {side: [rated[tier] for tier in TIERS] for side, rated in by_side.items()}
    )


def duel(game: str, bot: str, rival: str, *flags: str) -> str:
    """The bot's wins, draws and losses."""
    standings = tournament(game, [f"{bot},name=bot", rival], ARENA_MATCHES, *flags)
    row = next(row for row in standings if row["name"] == "bot")
    return f"{row['wins']}-{row['draws']}-{row['losses']}"


def duels(game: str) -> None:
    pairs = list(pairwise(TIERS))
    rows = {arena: [duel(game, *pair, "--arena", arena) for pair in pairs] for arena in arenas(game)}
    print_table([game, *(" v ".join(pair) for pair in pairs)], rows)
    rivals = sorted((ROOT / "benchmarks" / "rivals" / game).iterdir())
    rows = {rival.stem: [duel(game, tier, str(rival)) for tier in TIERS[:2]] for rival in rivals}
    print_table(["Rival", *TIERS[:2]], rows)


def hunts(arena: str, entrants: list[str]) -> dict[str, list[str]]:
    """For each side and entrant, against all the others: the share of rounds won, and their length in moves."""
    is_crowd = arena == "prairie"
    with tempfile.TemporaryDirectory() as folder:
        flags = ["--arena", arena, "--out", folder, *(PRAIRIE if is_crowd else [])]
        tournament("predator", entrants, 2 if is_crowd else ARENA_MATCHES, *flags)
        results = [json.loads(line) for line in Path(folder, "results.jsonl").read_text().splitlines()]

    def cell(side: str, name: str) -> str:
        own = [
            (one, seat)
            for one in results
            for seat in one["players"]
            if (seat["side"], seat["name"]) == (side, name)
        ]
        if is_crowd:
            catches = (
                seat["score"] for one, _ in own for seat in one["players"] if seat["side"] == "predator"
            )
            return f"{mean(catches):.1f} caught"
        return (
            f"{mean(seat['place'] == 1 for _, seat in own):.0%} in {mean(one['ticks'] for one, _ in own):.0f}"
        )

    names = [Path(entrant).stem for entrant in entrants]
    return {f"{arena}, {side}": [cell(side, name) for name in names] for side in ("predator", "prey")}


def chases() -> None:
    entrants = [*TIERS, *map(str, sorted((ROOT / "benchmarks" / "rivals" / "predator").iterdir()))]
    rows = {name: cells for arena in arenas("predator") for name, cells in hunts(arena, entrants).items()}
    print_table(["predator", *(Path(entrant).stem for entrant in entrants)], rows)


def main() -> None:
    for game in sys.argv[1:] or ["bomberman", "cervi", "predator"]:
        ratings(game)
        if game == "predator":
            chases()
        else:
            duels(game)


if __name__ == "__main__":
    main()
