"""The libraries' own test functions."""

from functools import partial
from types import SimpleNamespace

import gymnasium
import pytest
from gymnasium.utils.env_checker import check_env
from gymnasium.wrappers.vector import DictInfoToList, FlattenObservation, RecordEpisodeStatistics
from pettingzoo.test import max_cycles_test, parallel_api_test, parallel_seed_test, render_test, state_test
from pettingzoo.utils import parallel_to_aec
from support import CROWDS, written

import cabinet

MODS = {"bomberman": "hill", "cervi": "powerups", "predator": "infection"}


@pytest.mark.parametrize("extra", [{}, {"keep_dead": False, "action_mask": True}, {"observation": "view"}])
def test_pettingzoo(game, extra):
    make = partial(cabinet.parallel_env, game, CROWDS[game], **extra)
    parallel_api_test(make(), 1000)
    parallel_seed_test(make)


def test_pettingzoo_with_a_mod(game):
    parallel_api_test(cabinet.parallel_env(game, CROWDS[game], mods=[MODS[game]]), 500)


def test_pettingzoo_in_turns(game):
    make = partial(cabinet.parallel_env, game, CROWDS[game])

    def in_turns(**options):
        return parallel_to_aec(make(**options))

    max_cycles_test(SimpleNamespace(parallel_env=make, env=in_turns))
    render_test(in_turns)
    state_test(in_turns(), make())


@pytest.mark.parametrize("extra", [{}, {"observation": "picture", "render_mode": "rgb_array"}])
def test_gymnasium(game, extra):
    check_env(cabinet.gym_env(game, **extra))


def test_any_plugin_gives_its_picture(game_in_c):
    env = cabinet.gym_env(game_in_c, ["agent", written("idle.lua", "function think() end")])
    check_env(env)
    assert env.observation_space == gymnasium.spaces.Box(0, 255, (96, 96, 3), "uint8")
    assert not env.reset(seed=1)[0].any() and env.step(1)[0].any()


@pytest.mark.parametrize("mode", ["NextStep", "SameStep"])
def test_gymnasiums_vector_wrappers(mode):
    envs = cabinet.vector_env("cervi", ["agent,count=2"], 3, autoreset_mode=mode, max_cycles=5)
    # Gymnasium's wrappers of observations take only the first mode.
    wrapped = DictInfoToList(
        RecordEpisodeStatistics(FlattenObservation(envs) if mode == "NextStep" else envs)
    )
    wrapped.reset(seed=1)
    for _ in range(5):
        observations, *_, infos = wrapped.step(wrapped.action_space.sample())
        assert observations in wrapped.observation_space
    assert [info["episode"]["l"] for info in infos] == [5] * 6
