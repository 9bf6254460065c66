"""A game's observations as Gymnasium's spaces."""

from collections.abc import Sequence
from typing import Any

import numpy as np
from gymnasium import spaces

from cabinet.bot import Record


class ViewSpace(spaces.Space[Record]):
    """Views have no fixed shape."""

    def contains(self, x: Any) -> bool:
        return isinstance(x, dict)

    def __eq__(self, other: object) -> bool:
        return isinstance(other, ViewSpace)

    def __repr__(self) -> str:
        return "ViewSpace()"


def box(array: Record) -> spaces.Box:
    if array.name == "picture":
        return spaces.Box(0, 255, tuple(array.shape), np.uint8)
    if array.name == "planes":
        greatest = np.array(array.greatest, np.uint8).reshape(-1, 1, 1)
        return spaces.Box(0, np.broadcast_to(greatest, array.shape).copy(), tuple(array.shape), np.uint8)
    return spaces.Box(-1, 1, tuple(array.shape), np.float32)


def observation_space(arrays: Sequence[Record]) -> spaces.Space[Any]:
    boxes: dict[str, spaces.Space[Any]] = {array.name: box(array) for array in arrays}
    return boxes.get("picture", spaces.Dict(boxes)) if boxes else ViewSpace()


def flat(space: spaces.Space[Any], times: int = 1) -> spaces.Box:
    """As one row of floats, so many times over."""
    row = spaces.flatten_space(space)
    assert isinstance(row, spaces.Box)
    low, high = (np.tile(bound.astype(np.float32), times) for bound in (row.low, row.high))
    return spaces.Box(low, high, dtype=np.float32)
