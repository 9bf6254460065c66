"""A bot for Predator vs Prey that plays either side.

With `cabinet play` you can watch, and each save of this file takes effect at once.
"""

from __future__ import annotations

import random

from cabinet import Record, game

# Variables out here last from one move to the next.
goal = {"x": 0, "y": 0}


def explore(view: Record) -> str | None:
    """Walks to a random cell, then picks another."""
    way = game.path(goal) if view.tick > 0 else None  # button and length, or None if there is no way
    if way and way.length > 0:
        return str(way.button)
    goal.update(x=random.randrange(view.width), y=random.randrange(view.height))
    return None


def chase(mice: list[Record]) -> str | None:
    """Heads for the nearest mouse."""
    ways = [way for mouse in mice if (way := game.path(x=mouse.x, y=mouse.y))]
    return min(ways, key=lambda way: way.length).button if ways else None


def flee(cats: list[Record]) -> str | None:
    """Takes the step that ends farthest from every cat."""
    moves = game.moves()  # the open steps, each with button, x and y
    steps = game.distances(from_=cats, to=moves)  # None where no cat can get
    choices = [(float("inf") if gap is None else gap, move.button) for gap, move in zip(steps, moves)]
    return max(choices)[1] if choices else None


def think(view: Record) -> str | None:
    """Called before every move. Return "up", "down", "left" or "right", or None to stay."""
    opponents = [piece for piece in view.pieces if piece.side != view.me.side]  # only those in sight
    if not opponents:
        return explore(view)
    return chase(opponents) if view.me.side == "predator" else flee(opponents)


# Ideas: remember where a mouse was last seen, or tell your team with radio.send({"x": 3, "y": 4})
# and read view.radio. print(...) and draw.circle(x, y, 0.5) show what your bot is thinking.
