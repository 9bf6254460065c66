"""A small network that PPO has trained. It needs only NumPy."""

from pathlib import Path

import numpy as np

from cabinet import Record, actions, game

saved = dict(np.load(Path(__file__).with_name("weights.npz")))
VERSION = int(saved.pop("version"))
*HIDDEN, LAST = zip(list(saved.values())[::2], list(saved.values())[1::2])


def think(view: Record) -> list[str]:
    arrays = game.observe(VERSION)
    values = np.concatenate([arrays[name].ravel() for name in sorted(arrays)])
    for weights, biases in HIDDEN:
        values = np.tanh(weights @ values + biases)
    merits = LAST[0] @ values + LAST[1]
    # This noise draws from the policy, as in training. Always taking the best would walk in circles.
    return actions[np.argmax(merits + np.random.gumbel(size=len(merits)))]
