"""Cabinet's games as environments for reinforcement learning, and all that a Python bot imports."""

import gymnasium

from cabinet._native import GAMES, __version__
from cabinet.bot import Game, QueryError, Record, Sim, actions, draw, game, options, plot, radio, rules
from cabinet.bot import _host as _host
from cabinet.matches import Options
from cabinet.parallel import ParallelEnv, parallel_env
from cabinet.single import GymEnv, gym_env
from cabinet.vector import VectorEnv, vector_env

__all__ = [
    "Game",
    "GymEnv",
    "Options",
    "ParallelEnv",
    "QueryError",
    "Record",
    "Sim",
    "VectorEnv",
    "__version__",
    "actions",
    "draw",
    "game",
    "gym_env",
    "options",
    "parallel_env",
    "plot",
    "radio",
    "rules",
    "vector_env",
]

for _game in sorted(GAMES):
    gymnasium.register(
        f"cabinet/{_game.title()}-v0",
        "cabinet:gym_env",
        vector_entry_point="cabinet:vector_env",
        kwargs={"game": _game},
    )
