"""Prints the agent-steps a second of PufferLib's snake. `training.py` runs it in PufferLib's own environment."""

import os
import sys
import time
from types import ModuleType

import numpy as np
import pufferlib

# Its own `__init__` fails, and without DEEPBIND its C function `step` resolves to the C library's.
ocean = sys.modules["pufferlib.ocean"] = ModuleType("pufferlib.ocean")
ocean.__path__ = [os.path.join(pufferlib.__path__[0], "ocean")]
sys.setdlopenflags(os.RTLD_NOW | os.RTLD_DEEPBIND)


def main() -> None:
    from pufferlib.ocean.snake.snake import Snake

    snake = Snake()
    before = snake.reset()[0].copy()
    actions, steps, started = np.random.randint(0, 4, (256, snake.num_agents)), 0, time.perf_counter()
    while time.perf_counter() - started < float(sys.argv[1]):
        snake.step(actions[steps % len(actions)])
        steps += 1
    speed = steps * snake.num_agents / (time.perf_counter() - started)
    assert (before != snake.observations).any(), "the snakes haven't moved"
    print(speed, before[0].nbytes)


if __name__ == "__main__":
    main()
