"""Loads a Python bot's file, whose path is the one argument, and speaks the protocol for it."""

from __future__ import annotations

import builtins
import itertools
import os
import random
import signal
import sys
import weakref
from abc import ABC
from importlib.machinery import ModuleSpec, SourceFileLoader
from types import FrameType, ModuleType

from cabinet import _host as host
from cabinet import actions, rules

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable, Iterable, Sequence
    from typing import Any

FILE = sys.argv.pop()
FOLDER = os.path.dirname(FILE)
CONFINED = (
    "a confined bot has no network or multiprocessing, writes only to $TMPDIR, and reads only its own files\n"
    "  in a folder with a main.py, it reads all of that; to lift it all, add --trust-programs"
)
DEEPEST = 10
# By address: an object's number, and what takes that out when the object goes.
NUMBERS: dict[int, tuple[int, object]] = {}
COUNTER = itertools.count(1)


def hash_by_number(self: object) -> int:
    """For the bot's own objects: a count and not an address, so that a set's order repeats."""
    key, kind = id(self), type(self)
    if key not in NUMBERS:
        hashes = (vars(base).get("__hash__", hash_by_number) for base in kind.__mro__[::-1])
        inherited = [it for it in hashes if it is not hash_by_number]
        # It may also be a tuple, say. A class that calls `super().__hash__()` means the plain one.
        if kind.__hash__ is hash_by_number and inherited[-1] is not object.__hash__:
            return int(inherited[-1](self))
        NUMBERS[key] = next(COUNTER), guard_of(self)
    return NUMBERS[key][0]


def guard_of(it: object) -> object:
    """What keeps another object from getting its number, along with its address."""
    key, kind = id(it), type(it)
    if kind.__weakrefoffset__:
        return weakref.ref(it, lambda _: NUMBERS.pop(key, None))
    if getattr(kind, "__del__", forget) is not forget:
        return it
    kind.__del__ = forget  # type: ignore[attr-defined]
    return None


def forget(it: object) -> None:
    NUMBERS.pop(id(it), None)


def number_own_classes() -> None:
    build = builtins.__build_class__

    def build_numbered(body: Any, name: str, /, *bases: Any, **options: Any) -> Any:
        if is_own(body.__code__.co_filename) and all(base is object or base is ABC for base in bases):
            # A base that classes shared would restrict how they can be combined.
            numbered = type("Numbered", (), {"__slots__": (), "__hash__": hash_by_number})
            bases = (*(base for base in bases if base is ABC), numbered)
        return build(body, name, *bases, **options)

    builtins.__build_class__ = build_numbered


def is_own(file: str) -> bool:
    is_carried = file.startswith(os.path.dirname(__file__))
    return file.startswith(os.path.join(FOLDER, "")) and "site-packages" not in file and not is_carried


class Neighbours:
    """Finds the modules beside a bot of one file, whose folder can't be listed."""

    @staticmethod
    def find_spec(name: str, path: Sequence[str] | None, target: object = None) -> ModuleSpec | None:
        package = os.path.join(path[0] if path else FOLDER, name.rpartition(".")[2])
        for file, inside in ((os.path.join(package, "__init__.py"), [package]), (package + ".py", None)):
            if os.path.isfile(file):
                spec = ModuleSpec(name, SourceFileLoader(name, file), origin=file)
                spec.submodule_search_locations, spec.has_location = inside, True
                return spec
        if not os.path.isdir(package):
            return None
        spec = ModuleSpec(name, None)
        spec.submodule_search_locations = [package]
        return spec


def take_pipes() -> None:
    """Keeps the protocol's pipes from the bot, so that nothing that it prints or reads can upset them."""
    host.incoming, host.outgoing = os.fdopen(os.dup(0), "rb"), os.fdopen(os.dup(1), "wb")
    os.dup2(os.open(os.devnull, os.O_RDONLY), 0)
    os.dup2(2, 1)
    sys.stdout = sys.stderr


def seed_all(seed: int) -> None:
    """Also the generators that a bot makes with no seed. NumPy's take theirs from `SystemRandom`."""
    random.seed(seed)
    source, plain_seed = random.Random(f"generators {seed}"), random.Random.seed

    def seed_by_source(self: random.Random, a: int | None = None, version: int = 2) -> None:
        plain_seed(self, source.getrandbits(128) if a is None else a, version)

    random.Random.seed = seed_by_source  # type: ignore[assignment, method-assign]
    random.seed = vars(random)["_inst"].seed
    random.SystemRandom.getrandbits = source.getrandbits  # type: ignore[assignment, method-assign]


def load(seed: int) -> ModuleType:
    seed_all(seed)
    number_own_classes()
    bot = sys.modules["__bot__"] = ModuleType("__bot__")
    bot.__file__ = sys.argv[0] = FILE
    sys.path.insert(1, FOLDER)
    sys.meta_path.append(Neighbours)
    with open(os.path.join(os.environ["CABINET_SCRATCH"], "bot.py"), encoding="utf-8") as source:
        exec(compile(source.read(), FILE, "exec", dont_inherit=True), vars(bot))  # noqa: S102
    if not callable(getattr(bot, "think", None)):
        raise TypeError("a bot needs a function `def think(view):`")
    if "numpy" in sys.modules:
        sys.modules["numpy"].random.seed(seed)
    return bot


def set_rules(values: dict[str, Any]) -> None:
    rules.clear()
    rules.update(values)


def buttons_of(answer: object, valid: list[str], think: Callable[..., object]) -> list[object]:
    held = list(answer) if isinstance(answer, (list, tuple, set, frozenset)) else [answer]
    for button in held:
        if button is not None and button is not False and button not in valid:
            line = getattr(getattr(think, "__code__", None), "co_firstlineno", 1)
            fail(
                f"{FILE}:{line}: think returned {button!r:.80}, which is no button; valid: {', '.join(valid)}"
            )
    return held


def play() -> None:
    hello = host.receive()
    set_rules(hello.rules)
    actions[:] = hello.actions
    host.chosen, host.declared = hello.options, {}
    bot, new_round = load(hello.seed), None
    host.send({"type": "ready", "confirm": True, "options": host.declared})
    host.declared = None
    for message in iter(host.receive, None):
        kind = message["type"]
        if kind == "think":
            host.think = message["id"]
            if new_round is not None and hasattr(bot, "on_round_start"):
                bot.on_round_start(new_round)
            buttons = buttons_of(bot.think(message["view"]), hello["buttons"], bot.think)
            host.send({"type": "act", "id": host.think, "buttons": buttons, **host.extras})
            host.think, host.extras, new_round = None, {}, None
        elif kind == "round_start":
            new_round = message.round
            set_rules(message.rules)
        elif kind == "round_end":
            del message["type"]
            if hasattr(bot, "on_round_end"):
                bot.on_round_end(message)
            host.send({"type": "ready", "plot": host.extras.pop("plot", [])})


def own_calls(frames: Iterable[tuple[FrameType, int]]) -> list[tuple[str, str]]:
    """The place and the function of each frame that is in the bot's own files."""
    calls = [(f"{frame.f_code.co_filename}:{line}", frame.f_code.co_name) for frame, line in frames]
    return [(place, function) for place, function in calls if is_own(place)]


def described(error: BaseException) -> str:
    import traceback

    calls = own_calls(traceback.walk_tb(error.__traceback__))[::-1]
    place, words = calls[0][0] if calls else FILE, str(error)
    if isinstance(error, SyntaxError) and error.filename:
        place, words = f"{error.filename}:{error.lineno}", error.msg
    lines = [f"{place}: {type(error).__name__}: {words:.1000}".rstrip(": ")]
    lines += [f"{place}: in {function}" for place, function in calls[:DEEPEST] if len(calls) > 1]
    return "\n  ".join([*lines, CONFINED] if isinstance(error, PermissionError) else lines)


def fail(message: str) -> None:
    sys.stderr.flush()
    host.send({"type": "fault", "message": message.encode(errors="replace").decode()})
    os._exit(1)


def say_where(number: int, frame: FrameType | None) -> None:
    """Cabinet gives notice before it stops a bot that is out of time."""
    frames = []
    while frame:
        frames.append((frame, frame.f_lineno))
        frame = frame.f_back
    for place, function in own_calls(frames)[:1]:
        os.write(2, f"\n{place}: it was stopped here, in {function}\n".encode())
    signal.signal(number, signal.SIG_DFL)
    signal.raise_signal(number)


if __name__ == "__main__":
    take_pipes()
    signal.signal(signal.SIGTERM, say_where)
    try:
        play()
    except BaseException as error:  # noqa: BLE001
        fail(described(error))
