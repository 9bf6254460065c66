"""A bot for Cervi that turns towards the side with more room.

With `cabinet play` you can watch, and each save of this file takes effect at once.
"""

from __future__ import annotations

from cabinet import Record, game

TOO_CLOSE = 60  # pixels


def think(view: Record) -> str | None:
    """Called every 2 ticks. Return "left" or "right", or None to go straight."""
    left, ahead, right = game.rays(angles=[-0.6, 0, 0.6], range=200)  # the free distance at each angle
    if min(left, ahead, right) > TOO_CLOSE:
        return None
    return "left" if left > right else "right"


# Ideas: compare turns with game.survival(steer="left", turn_ticks=20), or watch view.worms.
# print(...) and draw.circle(view.me.x, view.me.y, 10) show what your bot is thinking.
