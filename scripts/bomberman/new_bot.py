"""A bot for Bomberman that hides, collects and digs.

With `cabinet play` you can watch, and each save of this file takes effect at once.
"""

from __future__ import annotations

from cabinet import Record, game


def towards(way: Record | None) -> str | None:
    return way.button if way else None


def think(view: Record) -> str | None:
    """Called every 5 ticks. Return "up", "down", "left", "right" or "bomb", a list of them, or None."""
    if game.burns_in(x=view.me.x, y=view.me.y) is not None:
        return towards(game.nearest(what="safe"))  # button, length, x and y, or None if there is no way
    if view.bombs:
        return None  # sit tight

    bonus = game.nearest(what="bonus")
    target = bonus or game.nearest(what="brick") or game.nearest(what="enemy")
    if bonus or not target or target.length > 1:
        return towards(target)
    return "bomb" if game.can_escape() else None


# Ideas: keep working while a far bomb ticks, or bomb a rival who stands in a dead end.
# print(...) and draw.circle(x, y, 0.5) show what your bot is thinking.
