"""What the three kinds of environment share: matches in the engine, and their agents' arrays."""

import copy
import json
import operator
import os
import sys
from collections import Counter
from collections.abc import Mapping, Sequence
from typing import Any, Literal, NamedTuple, TypedDict

import numpy as np
from gymnasium.error import ResetNeeded
from gymnasium.spaces import Discrete, Space
from numpy.typing import ArrayLike, NDArray
from typing_extensions import Self

from cabinet import _native, bot, window
from cabinet.spaces import flat, observation_space

Path = str | os.PathLike[str]
Flags = NDArray[np.bool_]

_CHANGES = ("rules", "arena", "players")
_decode = json.JSONDecoder(object_hook=bot.Record).decode


class Options(TypedDict, total=False):
    """What every kind of environment takes. The manual's page on training explains each."""

    arena: Path | None
    mods: Sequence[Path] | Path | None
    scoring: Path | None
    rules: Mapping[str, Any] | None
    observation: Literal["arrays", "flat", "picture", "view"]
    repeat: int
    max_cycles: int | None
    rounds: int
    keep_dead: bool | None
    action_mask: bool
    events: bool
    episode_stats: bool
    record: Path | None
    render_mode: str | None


class Step(NamedTuple):
    """Each has an entry for every agent of every match."""

    observations: Any
    rewards: NDArray[np.float64]
    alive: Flags
    out: Flags
    won: Flags
    terminated: Flags
    truncated: Flags


def count(name: str, value: Any) -> int:
    if not hasattr(value, "__index__") or not 0 < value < 1 << 32:
        raise ValueError(f"{name} is a whole number from 1, not {value!r}")
    return operator.index(value)


def _listed(value: Sequence[Path] | Path | None) -> list[Path]:
    return [value] if isinstance(value, str | os.PathLike) else list(value or ())


def _plain(value: Any) -> Any:
    if isinstance(value, Mapping):
        return dict(value)
    return os.fspath(value) if isinstance(value, os.PathLike) else bot._plain(value)


def _settings(game: Path, players: Sequence[str] | str | None, options: Options) -> str:
    if unknown := options.keys() - Options.__optional_keys__:
        raise TypeError(f"unknown option {min(unknown)!r}; valid: {', '.join(Options.__annotations__)}")
    if options.get("render_mode") not in (None, "rgb_array", "human"):
        raise ValueError(f"unknown render_mode {options['render_mode']!r}; valid: 'rgb_array', 'human', None")
    settings = {
        **options,
        "game": game,
        "players": _listed(players),
        "mods": _listed(options.get("mods")),
        "rules": options.get("rules") or {},
        "observation": options.get("observation") or "arrays",
        "repeat": count("repeat", options.get("repeat", 1)),
        "rounds": count("rounds", options.get("rounds", 1)),
    }
    return json.dumps(settings, default=_plain, allow_nan=False)


def _side_by_side(arrays: Sequence[NDArray[Any]]) -> NDArray[np.float32]:
    return np.hstack([array.reshape(len(array), -1) for array in arrays if array.size], dtype=np.float32)


def _seats(about: bot.Record) -> dict[str, int]:
    seats, named = {}, Counter[str]()
    for seat, side in about.agents:
        seats[f"{side or 'agent'}_{named[side]}"] = seat
        named[side] += 1
    return seats


class Matches:
    def __init__(
        self,
        game: Path,
        players: Sequence[str] | str | None,
        options: Options,
        size: int = 1,
        threads: int = 1,
    ) -> None:
        self.size, self._threads = count("num_envs", size), count("threads", threads)
        settings, record = _settings(game, players, options), options.get("record")
        self._record = None if record is None else os.fspath(record)
        self._native = _native.Matches(settings, size, self._threads, self._here())
        self._is_flat = options.get("observation") == "flat"
        self.gives_events, self.gives_stats = options.get("events"), options.get("episode_stats")
        self.max_cycles = options.get("max_cycles")
        self.render_mode, self.gives_masks = options.get("render_mode"), options.get("action_mask", False)
        self.has_begun = False
        self._moves = 0

        about = _decode(self._native.describe())
        self.game: str = about.game
        self.actions: list[list[str]] = about.actions
        self.version: int = about.version
        self.seat_count: int = about.seat_count
        self.metadata: dict[str, Any] = {
            "name": f"cabinet_{about.game}_v{about.version}",
            "render_modes": sorted({"rgb_array", self.render_mode or "rgb_array"}),
            "render_fps": max(1, round(about.steps_per_second)),
        }
        self.seats = _seats(about)
        self._shapes = [tuple(array.shape or [0]) for array in about.arrays]
        self._arrays = {index: array for index, array in enumerate(about.arrays) if all(self._shapes[index])}
        self.labels: dict[str, list[str]] = {array.name: array.labels for array in self._arrays.values()}

    @property
    def max_cycles(self) -> int | None:
        return self._max_cycles

    @max_cycles.setter
    def max_cycles(self, most: int | None) -> None:
        self._max_cycles = None if most is None else count("max_cycles", most)
        self._native.set_max_cycles(self._max_cycles)

    def observation_space(self) -> Space[Any]:
        space = observation_space(list(self._arrays.values()))
        return flat(space) if self._is_flat else space

    def state_space(self) -> Space[Any]:
        return flat(self.observation_space(), self.seat_count) if self._arrays else self.observation_space()

    def action_space(self) -> "Discrete[np.int64]":
        return Discrete(len(self.actions))

    def reset(self, seeds: Sequence[int | None], options: Mapping[str, Any] | None, has_state: bool) -> Step:
        for seed in seeds:
            if seed is not None and not (hasattr(seed, "__index__") and 0 <= seed < 1 << 64):
                raise ValueError(f"a seed is a whole number from 0 to 2**64 - 1, not {seed!r}")
        # PettingZoo's own tests pass {"options": 1}.
        if changes := {name: value for name, value in (options or {}).items() if name != "options"}:
            self._change(changes, self.seat_count if has_state else None)
        self._latest = self._allocate(self.size * len(self.seats))
        step = self._step(self._native.reset(list(seeds), self._latest))
        self.has_begun = True
        return step

    def step(self, actions: ArrayLike) -> Step:
        self._check_begun()
        chosen = np.asarray(actions)
        if chosen.dtype.kind not in "iu":
            raise ValueError(
                f"an action is a whole number from 0 to {len(self.actions) - 1}, not {actions!r:.80}"
            )
        self._latest = self._allocate(self.size * len(self.seats))
        try:
            return self._step(self._native.step(np.ascontiguousarray(chosen, np.int64), self._latest))
        except RuntimeError:
            # Some of the matches may have moved, and some not.
            self.has_begun = False
            raise

    def reset_ended(self) -> Step:
        """Overwrites those matches' rows in the latest step's arrays."""
        return self._step(self._native.reset_ended(self._latest))

    def by_agent(self, observations: Any, rows: NDArray[np.intp] | slice = slice(None)) -> list[Any]:
        """Splits a step's observations. They share its memory only if `rows` is a slice."""
        if isinstance(observations, tuple):
            return [observations[row] for row in np.arange(len(observations))[rows]]
        if not isinstance(observations, dict):
            return list(observations[rows])
        parts = zip(*(array[rows] for array in observations.values()), strict=True)
        return [dict(zip(observations, own, strict=True)) for own in parts]

    def states(self) -> Any:
        """For each match, every seat's observation in one row, or the spectator's view."""
        self._check_begun()
        if not self._arrays:
            return tuple(_decode(self._native.view(index, None).decode()) for index in range(self.size))
        arrays = self._allocate(self.size * self.seat_count)
        self._native.observe_all_seats(self.seat_count, arrays)
        return _side_by_side(arrays).reshape(self.size, -1)

    def events(self) -> list[list[bot.Record]]:
        """Those of the latest step, by match."""
        events: list[list[bot.Record]] = _decode(self._native.events())
        return events

    def episodes(self) -> dict[str, NDArray[Any]]:
        """Each agent's return and length so far, under the keys that Gymnasium and its users know."""
        returns, lengths = self._native.episodes()
        return {"r": np.array(returns), "l": np.array(lengths)}

    def action_masks(self) -> Flags:
        self._check_begun()
        return self._native.action_masks().reshape(-1, len(self.actions))

    def game_of(self, row: int) -> bot.Game:
        self._check_begun()
        return bot.Game(_SeatHost(self, *divmod(row, len(self.seats))))

    def render(self, index: int) -> NDArray[np.uint8] | None:
        self._check_begun()
        return self._picture(index) if self.render_mode == "rgb_array" else None

    def close(self) -> None:
        self._native.close()
        self.has_begun = False

    def __getstate__(self) -> dict[str, Any]:
        return {
            **vars(self),
            "_native": self._native.pack(),
            "_latest": None,
            "_release": _native.__version__,
        }

    def __setstate__(self, state: dict[str, Any]) -> None:
        if state.pop("_release", None) != _native.__version__:
            raise ValueError("this environment was pickled by another release of Cabinet")
        vars(self).update(state)
        task, logs = state["_native"]
        self._take(_native.Matches.unpack(task, logs, self._threads, self._here()))

    def __deepcopy__(self, memo: dict[int, Any]) -> "Matches":
        twin = object.__new__(Matches)
        vars(twin).update(vars(self))
        twin._take(self._native.copy())
        return twin

    def _take(self, native: _native.Matches) -> None:
        self._native = native
        self._native.set_max_cycles(self._max_cycles)

    def _here(self) -> tuple[str, str | None]:
        return sys.executable, self._record

    def _change(self, changes: dict[str, Any], most_seats: int | None) -> None:
        if unknown := changes.keys() - set(_CHANGES):
            raise ValueError(f"a reset can't change {min(unknown)!r}; valid: {', '.join(_CHANGES)}")
        if changes.get("players") is not None:
            changes["players"] = _listed(changes["players"])
        self._native.change(json.dumps(changes, default=_plain, allow_nan=False), most_seats, self._here())
        self.has_begun = False
        self.seats = _seats(_decode(self._native.describe()))

    def _check_begun(self) -> None:
        if not self.has_begun:
            raise ResetNeeded("there is no episode yet: call reset()")

    def _picture(self, index: int) -> NDArray[np.uint8]:
        pixels, width = self._native.render(index)
        return np.ascontiguousarray(pixels.reshape(-1, width, 4)[..., :3])

    def _allocate(self, rows: int) -> Any:
        planes, rays, vector = self._shapes
        return (
            np.empty((rows, *planes), np.uint8),
            np.empty((rows, *rays), np.float32),
            np.empty((rows, *vector), np.float32),
        )

    def _step(self, standing: tuple[NDArray[np.float64], Flags]) -> Step:
        self._moves += 1
        if self.render_mode == "human":
            window.show(self._picture(0), self.metadata["render_fps"])
        observations: Any = {array["name"]: self._latest[index] for index, array in self._arrays.items()}
        if self._is_flat:
            observations = _side_by_side(self._latest)
        elif not observations:
            agents = [(index, agent) for index in range(self.size) for agent in range(len(self.seats))]
            observations = tuple(_decode(self._native.view(*agent).decode()) for agent in agents)
        elif "picture" in observations:
            observations = observations["picture"]
        rewards, flags = standing
        return Step(observations, rewards, *flags.reshape(5, -1))


class _SeatHost(bot._Host):
    """Answers a bot's `Game` from an environment, in place of the pipes."""

    def __init__(self, matches: Matches, index: int, agent: int) -> None:
        self._matches, self._place = matches, (index, agent)

    @property
    def think(self) -> int:  # type: ignore[override]
        return self._matches._moves

    def answer(self, query: Mapping[str, Any]) -> Any:
        try:
            return _decode(self._matches._native.ask(*self._place, bot._host.encode(query)).decode())
        except RuntimeError as refusal:
            raise bot.QueryError(*refusal.args) from None


class Described:
    """What every kind of environment tells of its game."""

    _matches: Matches

    @property
    def actions(self) -> list[list[str]]:
        """The buttons of each action."""
        return self._matches.actions

    @property
    def labels(self) -> dict[str, list[str]]:
        """For each array of an observation, what the indices along its first axis stand for."""
        return self._matches.labels

    @property
    def observation_version(self) -> int:
        """It changes when the arrays' shapes or meanings do."""
        return self._matches.version

    @property
    def max_cycles(self) -> int | None:
        """The steps after which an episode is truncated."""
        return self._matches.max_cycles

    @max_cycles.setter
    def max_cycles(self, most: int | None) -> None:
        self._matches.max_cycles = most

    def copy(self) -> Self:
        """One that goes on just as this would, bots and mods included."""
        return copy.deepcopy(self)
