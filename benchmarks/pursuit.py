"""Runs PettingZoo's pursuit beside Predator vs Prey, and prints the ratio of their speeds.

Both have 8 hunters and 30 prey on 16 x 16. A move is one of the full board: 38 decisions.
Needs `pip install -r benchmarks/requirements.txt`.
"""

import time
from statistics import median

from common import bench, chase
from pettingzoo.sisl import pursuit_v6

SIDE, HUNTERS, PREY = 16, 8, 30
RUNS, SECONDS = 5, 2


def pursuit_moves_per_second() -> float:
    """Its hunters act at random. Each step moves them, and then all its prey."""
    game = pursuit_v6.parallel_env(x_size=SIDE, y_size=SIDE, n_pursuers=HUNTERS, n_evaders=PREY)
    game.reset(seed=1)
    started, moves = time.perf_counter(), 0
    while time.perf_counter() - started < SECONDS:
        if not game.agents:
            game.reset()
        game.step({agent: game.action_space(agent).sample() for agent in game.agents})
        moves += 1
    return moves / (time.perf_counter() - started)


def cabinet_moves_per_second() -> float:
    return bench(chase(SIDE, HUNTERS, PREY), SECONDS)["decisions_per_second"] / (HUNTERS + PREY)


def main() -> None:
    runs = [(pursuit_moves_per_second(), cabinet_moves_per_second()) for _ in range(RUNS)]
    theirs, ours = (median(side) for side in zip(*runs, strict=True))
    print(f"PettingZoo pursuit {theirs:8,.0f} moves a second")
    print(f"Cabinet            {ours:8,.0f} moves a second")
    print(f"Ratio              {ours / theirs:8.1f}")


if __name__ == "__main__":
    main()
