from typing import TypeAlias

import numpy as np
from numpy.typing import NDArray

__version__: str
GAMES: set[str]

_Arrays: TypeAlias = tuple[NDArray[np.uint8], NDArray[np.float32], NDArray[np.float32]]
_Standing: TypeAlias = tuple[NDArray[np.float64], NDArray[np.bool_]]
# The Python that runs bots, and the folder for replays.
_Here: TypeAlias = tuple[str, str | None]

class Matches:
    """So many matches. `into` is planes, rays and vectors to overwrite, with a row for each agent."""

    def __init__(self, settings: str, size: int, threads: int, here: _Here) -> None: ...
    @staticmethod
    def unpack(task: bytes, logs: bytes, threads: int, here: _Here) -> Matches: ...
    def pack(self) -> tuple[bytes, bytes]:
        """The task with its files, and what has been played."""

    def copy(self) -> Matches: ...
    def change(self, changes: str, most_seats: int | None, here: _Here) -> None:
        """A reset has to follow."""

    def describe(self) -> str:
        """JSON."""

    def set_max_cycles(self, most: int | None) -> None: ...
    def reset(self, seeds: list[int | None], into: _Arrays) -> _Standing: ...
    def reset_ended(self, into: _Arrays) -> _Standing:
        """Leaves the other matches' rows alone."""

    def step(self, actions: NDArray[np.int64], into: _Arrays) -> _Standing:
        """A match whose episode is over starts the next instead."""

    def observe_all_seats(self, seats: int, into: _Arrays) -> None:
        """So many of each match, bots included."""

    def events(self) -> str:
        """JSON: the latest step's, by match."""

    def episodes(self) -> tuple[list[float], list[int]]:
        """Each agent's return and steps so far."""

    def action_masks(self) -> NDArray[np.bool_]: ...
    def view(self, index: int, agent: int | None) -> bytes:
        """JSON. With no agent, a spectator's."""

    def ask(self, index: int, agent: int, query: str) -> bytes:
        """JSON, as for a bot that is a program."""

    def render(self, index: int) -> tuple[NDArray[np.uint8], int]:
        """RGBA, and the width."""

    def close(self) -> None: ...
