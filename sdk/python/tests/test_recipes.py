"""What people's training scripts take for granted."""

import pickle
from pathlib import Path

import gymnasium
import numpy as np
import pytest
import supersuit
from gymnasium.utils.env_checker import check_env
from support import CROWDS, episode, total, written

import cabinet
from cabinet.sb3 import SB3VecEnv

RENT = "function on.tick() score.add(1, 1) end"


def test_flat_is_gymnasiums_own_flattening(game):
    plain, flat = (cabinet.gym_env(game, observation=kind) for kind in ("arrays", "flat"))
    seen = flat.reset(seed=1)[0]
    assert seen in flat.observation_space
    assert np.array_equal(seen, gymnasium.spaces.flatten(plain.observation_space, plain.reset(seed=1)[0]))


def test_supersuits_wrappers_and_its_workers(game):
    env = cabinet.parallel_env(game, CROWDS[game], observation="flat", keep_dead=False, max_cycles=40)
    (width,) = env.observation_space(env.possible_agents[0]).shape
    env = supersuit.frame_stack_v1(supersuit.flatten_v0(supersuit.black_death_v3(env)), 3)
    envs = supersuit.concat_vec_envs_v1(supersuit.pettingzoo_env_to_vec_env_v1(env), 4)
    envs.reset()
    for _ in range(90):
        seen = envs.step(np.array([envs.action_space.sample() for _ in range(12)]))[0]
    assert seen.shape == (12, 3 * width) and len({rows.tobytes() for rows in seen.reshape(4, -1)}) == 4


@pytest.mark.parametrize("name", ["Bomberman", "Cervi", "Predator", "Snake"])
def test_gymnasium_makes_each_bundled_game(name):
    check_env(gymnasium.make(f"cabinet/{name}-v0").unwrapped)
    envs = gymnasium.make_vec(f"cabinet/{name}-v0", 3, observation="flat")
    envs.reset(seed=1)
    assert (
        isinstance(envs, cabinet.VectorEnv)
        and envs.step(envs.action_space.sample())[0] in envs.observation_space
    )


def test_a_vectors_state_has_a_row_for_each_match():
    envs, env = (
        cabinet.vector_env("predator", CROWDS["predator"], 3),
        cabinet.parallel_env("predator", CROWDS["predator"]),
    )
    envs.reset(seed=5)
    for index, row in enumerate(envs.state()):
        env.reset(seed=5 + index)
        assert np.array_equal(row, env.state()) and row in envs.single_state_space
    assert index == 2


def test_infos_carry_events_and_the_episodes_figures_only_when_asked():
    options = {
        "mods": [written("rent.lua", RENT)],
        "arena": written("a.txt", "#C.M#"),
        "rules": {"wrap": False},
    }
    players, asking = ["predator=agent", "prey=agent"], {"events": True, "episode_stats": True}
    env = cabinet.parallel_env("predator", players, **options, **asking)
    env.reset(seed=1)
    right = env.actions.index(["right"])
    steps = episode(env, policy=lambda _: right)
    assert [[it.name for it in step[-1]["prey_0"]["events"]] for step in steps] == [[], ["catch"]]
    assert steps[-1][-1]["predator_0"]["episode"] == {"r": total(steps, "predator_0"), "l": 2}

    for mode in ("NextStep", "SameStep"):
        envs = cabinet.vector_env("predator", players, 2, autoreset_mode=mode, **options, **asking)
        envs.reset(seed=1)
        infos = [envs.step([right, right, 0, 0])[-1] for _ in range(2)][-1]
        assert infos["episode"]["r"].tolist() == [5, 0, 0, 0] and infos["episode"]["l"].tolist() == [
            2,
            2,
            0,
            0,
        ]
        assert list(map(len, infos["events"])) == [1, 1, 0, 0]
    assert cabinet.gym_env("cervi").reset()[1].keys() == {"alive", "won"}


def test_a_reset_changes_rules_arena_and_players_from_then_on():
    env = cabinet.gym_env("bomberman", ["agent", "rookie"], observation="view", rounds=5)
    env.reset(seed=1)
    assert env.reset(options={"rules": {"power": 3}})[0].me.power == 3
    view = env.reset(options={"players": ["veteran,count=2", "agent"], "arena": "colosseum"})[0]
    assert (view.me.power, view.seat, len(view.players)) == (3, 3, 3)
    assert pickle.loads(pickle.dumps(env)).reset()[0].width == view.width != 15


@pytest.mark.parametrize(
    ("options", "words"),
    [
        ({"players": ["agent,count=3"]}, "change the spaces"),
        ({"players": ["agent,count=2", "rookie,count=2"]}, "space of state"),
        ({"rules": {"powr": 3}}, "powr"),
        ({"arena": "nowhere"}, "nowhere"),
        ({"repeat": 2}, "can't change 'repeat'"),
    ],
)
def test_a_change_that_is_refused_changes_nothing(options, words):
    envs = cabinet.vector_env("bomberman", ["agent,count=2", "rookie"], 2)
    envs.reset(seed=1)
    before = envs.state()
    with pytest.raises(ValueError, match=words):
        envs.reset(options=options)
    assert np.array_equal(envs.state(), before)
    envs.reset(options={"players": ["agent,count=2"]})
    assert envs.state().shape == before.shape


def test_a_game_in_lua_trains_like_any_other(program):
    program("new", "game", "pong.lua")
    envs = cabinet.vector_env("pong.lua", ["agent,count=2"], 4, threads=2, observation="flat", max_cycles=5)
    envs.reset(seed=1)
    saved = pickle.dumps(envs)
    Path("pong.lua").unlink()
    twin = pickle.loads(saved)
    for _ in range(12):
        actions = envs.action_space.sample()
        assert np.array_equal(envs.step(actions)[0], twin.step(actions)[0])


def test_supersuit_can_skip_a_random_number_of_frames():
    env = supersuit.frame_skip_v0(
        cabinet.parallel_env("cervi", ["agent,count=2"], observation="flat"), (2, 4)
    )
    env.reset(seed=1)
    assert env.step(dict.fromkeys(env.agents, 0))[0].keys() == {"agent_0", "agent_1"}


def test_stable_baselines_passes_options_and_infos_on():
    envs = SB3VecEnv(cabinet.vector_env("bomberman", ["agent", "rookie"], 2, events=True, action_mask=True))
    plain = envs.reset()["vector"][0]
    envs.set_options({"rules": {"power": 5}})
    assert (envs.reset()["vector"][0] > plain).any()
    assert envs.step(np.zeros(2, int))[3][1].keys() == {"alive", "won", "events", "action_mask"}
    envs.set_options([{"arena": "colosseum"}, {}])
    with pytest.raises(ValueError, match="one dict"):
        envs.reset()
