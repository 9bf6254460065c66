"""Times the Python package's environments in turns with their peers, in living agents' steps a second.

Actions are random and drawn beforehand. Observations are written, and resets are timed too.
The one argument is a Python that has PufferLib; without it the snake is left out.
"""

import subprocess
import sys
import time
from collections.abc import Callable
from functools import partial
from pathlib import Path
from statistics import median
from typing import Any

import numpy as np
from common import arena
from magent2.environments import adversarial_pursuit_v4

import cabinet

RUNS, SECONDS = 7, 2
# As many as the snake has.
SLOTS = 4096
CHASE: dict[str, Any] = {
    "players": ["predator=agent,count=8", "prey=agent,count=30"],
    "arena": arena("open16.txt", ("." * 16 + "\n") * 16),
}
random = np.random.default_rng(1)

# The agent-steps a second, and the bytes of one observation.
Figures = tuple[float, int]


def size(observation: Any) -> int:
    return sum(map(size, observation.values())) if isinstance(observation, dict) else observation.nbytes


def vector(game: str, agents: int, threads: int, **options: Any) -> Figures:
    options.setdefault("players", [f"agent,count={agents}"])
    envs = cabinet.vector_env(game, num_envs=SLOTS // agents, threads=threads, **options)
    observations, infos = envs.reset(seed=1)
    actions, ended = (
        random.integers(len(envs.actions), size=(251, envs.num_envs)),
        np.zeros(envs.num_envs, bool),
    )
    living, steps, started = 0, 0, time.perf_counter()
    while time.perf_counter() - started < SECONDS:
        # A match that has ended spends this step on its reset.
        living += int(np.count_nonzero(infos["alive"] & ~ended))
        observations, _, ended, _, infos = envs.step(actions[steps % len(actions)])
        steps += 1
    return living / (time.perf_counter() - started), size(observations) // envs.num_envs


def parallel(make: Callable[[], Any]) -> Figures:
    env = make()
    observations, infos = env.reset(seed=1)
    bytes_each = max(map(size, observations.values()))
    actions = [{it: int(random.integers(env.action_space(it).n)) for it in env.agents} for _ in range(251)]
    living, steps, started = 0, 0, time.perf_counter()
    while time.perf_counter() - started < SECONDS:
        if not env.agents:
            infos = env.reset()[1]
        living += sum(info.get("alive", True) for info in infos.values())
        infos = env.step(actions[steps % len(actions)])[-1]
        steps += 1
    return living / (time.perf_counter() - started), bytes_each


def snake(python: str) -> Figures:
    speed, bytes_each = subprocess.check_output(
        [python, Path(__file__).with_name("snake.py"), str(SECONDS)]
    ).split()
    return float(speed), int(bytes_each)


def main() -> None:
    works: dict[str, Callable[[], Figures]] = {}
    if len(sys.argv) > 1:
        works["PufferLib's snake"] = partial(snake, sys.argv[1])
    for threads in (1, 2):
        works[f"vector_env, Predator, threads={threads}"] = partial(vector, "predator", 38, threads, **CHASE)
        works[f"vector_env, Bomberman, threads={threads}"] = partial(vector, "bomberman", 4, threads)
        works[f"vector_env, Cervi, threads={threads}"] = partial(vector, "cervi", 8, threads)
    works["MAgent2's adversarial_pursuit"] = partial(parallel, adversarial_pursuit_v4.parallel_env)
    works["parallel_env, Predator"] = partial(parallel, partial(cabinet.parallel_env, "predator", **CHASE))
    runs = [{name: work() for name, work in works.items()} for _ in range(RUNS)]
    for name in works:
        speeds = [run[name][0] / 1e6 for run in runs]
        print(
            f"{name:36}{median(speeds):6.2f} M ({min(speeds):.2f} to {max(speeds):.2f}){runs[0][name][1]:8,} bytes"
        )


if __name__ == "__main__":
    main()
