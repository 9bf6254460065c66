"""What a Python bot has from Cabinet: `from cabinet import game, radio, draw, rules`.

The program carries this one file, and gives it to its bots as the whole of `cabinet`.
"""

from __future__ import annotations

import json

TYPE_CHECKING = False  # importing `typing` would slow the start of every match
if TYPE_CHECKING:
    from collections.abc import Callable, Iterable, Mapping
    from typing import Any, BinaryIO, NoReturn

    from numpy.typing import NDArray

__all__ = [
    "Game",
    "QueryError",
    "Record",
    "Sim",
    "actions",
    "draw",
    "game",
    "options",
    "plot",
    "radio",
    "rules",
]

_MOST_MESSAGES, _MOST_SHAPES = 4, 2000


class QueryError(Exception):
    """The game has refused a query."""


class Record(dict):  # type: ignore[type-arg]
    """A dict whose keys are also attributes. An attribute that it lacks is None."""

    __slots__ = ()

    def __getattr__(self, key: str) -> Any:
        if key[0] == "_":
            raise AttributeError(key)
        return self.get(key)

    def __setattr__(self, key: str, value: Any) -> None:
        self[key] = value


def _plain(value: Any) -> Any:
    """NumPy's numbers and arrays, sets and generators, as JSON has them."""
    if hasattr(value, "tolist"):
        return value.tolist()
    if hasattr(value, "__iter__"):
        return list(value)
    raise TypeError(f"a {type(value).__name__} can't be passed on")


class _Host:
    """The lines to and from Cabinet, and what the think under way has to send."""

    incoming: BinaryIO
    outgoing: BinaryIO

    def __init__(self) -> None:
        self.think: int | None = None
        self.extras: dict[str, list[Any]] = {}
        self.chosen: dict[str, Any] = {}
        self.declared: dict[str, Any] | None = {}
        self.decode = json.JSONDecoder(object_hook=Record).decode
        self.encode = json.JSONEncoder(separators=(",", ":"), allow_nan=False, default=_plain).encode

    def receive(self) -> Any:
        line = self.incoming.readline()
        return self.decode(line.decode()) if line else None

    def send(self, message: Mapping[str, Any]) -> None:
        self.outgoing.write(self.encode(message).encode() + b"\n")
        self.outgoing.flush()

    def ask(self, name: str, arguments: Mapping[str, Any], sim: int | None = None) -> Any:
        if self.think is None:
            raise QueryError("there is no round yet, or it is over: ask the game inside think")
        return self.answer({"name": name, "sim": sim, "arguments": arguments})

    def answer(self, query: Mapping[str, Any]) -> Any:
        self.send({"type": "ask", "catch": True, "queries": [query]})
        reply = self.receive()
        if reply is None:
            raise SystemExit
        if "error" in reply:
            raise QueryError(reply["error"])
        return reply["answers"][0]


_host = _Host()


class _Asker:
    def __init__(self, host: _Host) -> None:
        self._host = host

    def _ask(self, name: str, arguments: Mapping[str, Any]) -> Any:
        return self._host.ask(name, arguments)

    def ask(self, name: str, /, **arguments: Any) -> Any:
        """A game's own query, for when one of these methods has its name."""
        return self._ask(name, arguments)

    def observe(self, version: int | None = None) -> Any:
        """The arrays that an agent in this seat is trained on. With a `version`, it refuses any other."""
        import numpy as np

        answer = self._ask("@observe", {"picture": version == 0})
        if version not in (None, answer["version"]):
            raise QueryError(f"the game's observations are of version {answer['version']}, not {version}")
        arrays = {}
        for name, array in answer["arrays"].items():
            kind = np.uint8 if name in ("planes", "picture") else np.float32
            arrays[name] = np.array(array["values"], kind).reshape(array["shape"])
        return arrays.get("picture", arrays)

    def action_mask(self, repeat: int = 1) -> NDArray[Any]:
        """For each of `actions`, whether no other is safer to take at so many thinks in a row."""
        import numpy as np

        return np.array(self._ask("@action_mask", {"repeat": repeat}), bool)

    def __getattr__(self, name: str) -> Callable[..., Any]:
        if name[0] == "_":
            raise AttributeError(name)

        def query(*values: Mapping[str, Any], **named: Any) -> Any:
            if len(values) > 1 or (values and not isinstance(values[0], dict)):
                raise TypeError(f"{name} takes named values, as in {name}(key=value), or one dict")
            # `from` is a word of Python's own, so it is written `from_`.
            return self._ask(
                name,
                {**(values[0] if values else {}), **{key.rstrip("_"): value for key, value in named.items()}},
            )

        return query


class Sim(_Asker):
    """An imagined round, which lasts until `think` returns. It answers the game's queries too."""

    def __init__(self, host: _Host, number: int) -> None:
        self._host, self._number, self._think = host, number, host.think

    def _ask(self, name: str, arguments: Mapping[str, Any]) -> Any:
        if self._think != self._host.think:
            raise QueryError("an imagined round lasts only until think returns")
        return self._host.ask(name, arguments, self._number)

    def step(self, buttons: Mapping[int, str | Iterable[str] | None] | None = None, ticks: int = 1) -> int:
        """Plays on with these buttons by seat. Gives the ticks played, which are fewer if the round ends."""
        return int(self._ask("step", {"buttons": buttons, "ticks": ticks}))

    def copy(self) -> Sim:
        return Sim(self._host, self._ask("copy", {}))

    def view(self) -> Record:
        view: Record = self._ask("view", {})
        return view

    def alive(self, seat: int | None = None) -> bool:
        """Whether a seat, or else this bot's, is still in the round."""
        return bool(self._ask("alive", {"seat": seat}))

    def places(self) -> list[int | None] | None:
        """By seat, once the round is over."""
        places: list[int | None] | None = self._ask("places", {})
        return places


class Game(_Asker):
    """The game's queries, such as `game.path(x=3, y=4)`. `cabinet list GAME` shows them all."""

    def imagine(self) -> Sim:
        """A copy of the round, with all that this seat can't see drawn afresh."""
        return Sim(self._host, self._ask("imagine", {}))


class Radio:
    def send(self, value: Any) -> None:
        """Team-mates find it in `view.radio` at their next think."""
        messages = _host.extras.setdefault("radio", [])
        if len(messages) == _MOST_MESSAGES:
            raise ValueError(f"the radio's limit is {_MOST_MESSAGES} messages a think")
        messages.append(json.loads(_host.encode(value)))


class Draw:
    """Sketches over the game for whoever watches this bot. A colour is 0xRRGGBB, or else the seat's."""

    def line(self, x1: float, y1: float, x2: float, y2: float, color: int | None = None) -> None:
        self._add(type="line", x1=float(x1), y1=float(y1), x2=float(x2), y2=float(y2), color=color)

    def circle(self, x: float, y: float, radius: float, color: int | None = None) -> None:
        self._add(type="circle", x=float(x), y=float(y), radius=float(radius), color=color)

    def text(self, x: float, y: float, text: object, color: int | None = None) -> None:
        self._add(type="text", x=float(x), y=float(y), text=str(text)[:80], color=color)

    def _add(self, **shape: object) -> None:
        _host.encode(shape)  # so that a number that isn't one is blamed on the line that drew it
        shapes = _host.extras.setdefault("draw", [])
        if len(shapes) < _MOST_SHAPES:
            shapes.append(shape)


def options(**defaults: Any) -> Record:
    """Declares what `-p my.py,set.fear=3` and `cabinet tune` may change, and gives the values in force."""
    if _host.declared is None:
        raise RuntimeError("options belongs at the top of the file")
    _host.declared.update(defaults)
    values = {name: _host.chosen.get(name, default) for name, default in defaults.items()}
    whole = [
        name for name, value in values.items() if type(value) is int and isinstance(defaults[name], float)
    ]
    return Record(values | {name: float(values[name]) for name in whole})


def plot(name: str, value: float) -> None:
    """Adds a point at this tick."""
    point = {"name": name, "value": float(value)}
    _host.encode(point)  # so that a number that isn't one is blamed on the line that plotted it
    _host.extras.setdefault("plot", []).append(point)


class Rules(Record):
    """The rules in force."""

    def __setitem__(self, key: str, value: object) -> NoReturn:
        raise TypeError("a bot can't change the rules")


game, radio, draw, rules = Game(_host), Radio(), Draw(), Rules()
actions: list[list[str]] = []
"""The buttons of each action that an agent chooses from."""
