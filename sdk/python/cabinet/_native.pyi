from typing import TypeAlias

import numpy as np
from numpy.typing import NDArray

__version__: str

_Arrays: TypeAlias = tuple[NDArray[np.uint8], NDArray[np.float32], NDArray[np.float32]]
_Standing: TypeAlias = tuple[NDArray[np.float64], NDArray[np.bool_]]

class Matches:
    """A match for each seed. `into` is planes, rays and vectors to overwrite, with a row for each agent."""

    def __init__(self, settings: str, seeds: list[int], threads: int, python: str) -> None: ...
    def describe(self) -> str:
        """JSON."""

    def set_max_cycles(self, most: int | None) -> None: ...
    def reset(self, seeds: list[int | None], into: _Arrays) -> _Standing: ...
    def reset_ended(self, into: _Arrays) -> _Standing:
        """Leaves the other matches' rows alone."""

    def step(self, actions: NDArray[np.int64], into: _Arrays) -> _Standing:
        """A match whose episode is over starts the next instead."""

    def observe_all_seats(self, into: _Arrays) -> None:
        """Of the first match, bots included."""

    def action_masks(self) -> NDArray[np.bool_]: ...
    def view(self, index: int, agent: int | None) -> bytes:
        """JSON. With no agent, a spectator's."""

    def ask(self, index: int, agent: int, query: str) -> bytes:
        """JSON, as for a bot that is a program."""

    def render(self, index: int) -> tuple[NDArray[np.uint8], int]:
        """RGBA, and the width."""

    def logs(self) -> bytes: ...
    def restored(self, logs: bytes) -> Matches:
        """Other matches of the same task, brought to where these logs end."""

    def close(self) -> None: ...
