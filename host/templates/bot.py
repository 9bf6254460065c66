"""A bot for GAME that presses buttons at random.

`cabinet list GAME` shows the queries that it can ask, as `game.NAME(...)` after `from cabinet import game`.
"""

from __future__ import annotations

import random

from cabinet import Record

BUTTONS = ["BUTTONS"]


def think(view: Record) -> str | list[str] | None:
    """Called before each decision. What it returns is held until the next one."""
    if view.tick == 0:
        print("round", view.round, "in seat", view.seat)  # try print(view)
    return random.choice(BUTTONS)
