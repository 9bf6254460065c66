"""Copies and pickles, as workers get them."""

import copy
import pickle
import shutil
from pathlib import Path

import pytest
from gymnasium.utils.env_checker import data_equivalence
from support import episode, written

import cabinet

PLAYERS = ["predator=agent,count=2", "prey=agent,count=2"]


def pickled(env):
    return pickle.loads(pickle.dumps(env))


@pytest.mark.parametrize("duplicate", [copy.deepcopy, pickled])
@pytest.mark.parametrize("has_begun", [False, True])
def test_unseeded_copies_finish_alike_and_then_differ(duplicate, has_begun):
    model = cabinet.parallel_env("predator", PLAYERS, rounds=5, max_cycles=9)
    if has_begun:
        model.reset()
    copies = [model, *(duplicate(model) for _ in range(3))]
    first, *others = map(episode, copies)
    assert all(data_equivalence(first, other, exact=True) for other in others)
    for _ in range(3):
        assert len({env.reset() and env.state().tobytes() for env in copies}) == 4


def test_a_pickle_works_without_its_files():
    Path("own").mkdir()
    mod = written("own/pay.lua", "function on.tick() score.add(1, require 'wage') end")
    written("own/wage.lua", "return 7")
    bot, arena = written("own/my.lua", "function think() return 'up' end"), written("own/a.txt", "C...M")
    env = cabinet.gym_env("predator", ["predator=agent", f"prey={bot}"], mods=[mod], arena=arena)
    env.reset(seed=1)
    saved = pickle.dumps(env)
    shutil.rmtree("own")
    twin = pickle.loads(saved)
    assert twin.step(0)[1] == env.step(0)[1] == 7
    assert data_equivalence(*(it.reset(options={"rules": {"radius": 4}}) for it in (env, twin)))


def test_a_pickle_of_a_game_in_lua_has_its_bots_and_arenas():
    for folder in ("bots", "arenas"):
        Path("own", folder).mkdir(parents=True)
    written(
        "own/main.lua",
        """info { seats = 2, buttons = { "go" } }
        function new(setup) return { arena = setup.arena, gone = 0 } end
        function tick(state, held) if held[2].go then state.gone = state.gone + 1 end end
        function outcome(state) return state.gone > 3 and { 2, 1 } or nil end""",
    )
    written("own/bots/random.lua", "function think() return 'go' end")
    for name in "ab":
        written(f"own/arenas/{name}.txt", name)
    env = cabinet.gym_env("./own", observation="view")
    saved = pickle.dumps(pickle.loads(pickle.dumps(env)))
    shutil.rmtree("own")
    twin = pickle.loads(saved)
    assert twin.reset(seed=1, options={"arena": "b", "players": ["agent", "random"]})[0]["arena"] == "b"
    assert [twin.step(0)[2] for _ in range(4)] == [False, False, False, True]


def test_a_pickle_refuses_a_program_that_has_changed():
    bot = written("my.py", "def think(view): pass")
    saved = pickle.dumps(cabinet.gym_env("cervi", ["agent", bot]))
    assert pickle.loads(saved).reset(seed=1)[1]["alive"]
    written("my.py", "def think(view): return 'left'")
    with pytest.raises(RuntimeError, match=r"my\.py has changed"):
        pickle.loads(saved)


def test_a_pickle_refuses_a_program_whose_data_has_changed():
    bot = written("my.py", "def think(view): open('weights.txt')")
    written("weights.txt", "1")
    saved = pickle.dumps(cabinet.gym_env("cervi", ["agent", bot]))
    written("weights.txt", "2")
    with pytest.raises(RuntimeError, match=r"my\.py has changed"):
        pickle.loads(saved)


def test_a_pickle_refuses_a_plugin_that_has_changed_or_gone(game_in_c):
    saved = pickle.dumps(cabinet.gym_env(game_in_c))
    assert pickle.loads(saved).reset(seed=1)[1]["alive"]
    game_in_c.write_bytes(game_in_c.read_bytes() + b"\0")
    with pytest.raises(RuntimeError, match="not the one"):
        pickle.loads(saved)
    game_in_c.unlink()
    with pytest.raises(RuntimeError, match=game_in_c.name):
        pickle.loads(saved)
