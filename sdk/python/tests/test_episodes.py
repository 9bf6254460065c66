import copy
import pickle
import threading
from pathlib import Path

import numpy as np
import pytest
from gymnasium.error import ResetNeeded
from gymnasium.utils.env_checker import data_equivalence
from support import CROWDS, episode, total, written

import cabinet


def test_episodes_are_the_rounds_that_the_program_plays(game, program):
    written("idle.lua", "function think() end")
    env, scores, lengths = cabinet.parallel_env(game, CROWDS[game], rounds=2), 0, []
    for seed in (7, None):
        env.reset(seed=seed)
        steps = episode(env, policy=lambda agent: 0)
        scores += np.array([total(steps, agent) for agent in env.possible_agents])
        lengths.append(len(steps))
    seats = [f"-p{player.replace('agent', 'idle.lua')}" for player in CROWDS[game]]
    report = program("run", game, *seats, "--seed", 7, "--rounds", 2, "--json")
    assert scores.tolist() == [player["score"] for player in report["players"][:3]]
    if game == "predator":
        assert lengths == [round_["ticks"] for round_ in report["rounds"]]


def test_a_recording_verifies_with_rounds_that_were_cut_short(game, program):
    env = cabinet.parallel_env(game, CROWDS[game], record="kept", rounds=3, max_cycles=20)
    for seed in (5, None, None, 5):
        env.reset(seed=seed)
        episode(env)
    env.close()
    assert sorted(path.name for path in Path("kept").iterdir()) == ["5-2.replay", "5.replay"]
    for path in Path("kept").iterdir():
        program("replay", path, "--verify")


def test_a_recording_stays_in_its_folder(monkeypatch, tmp_path_factory):
    env, kept = cabinet.gym_env("cervi", record="kept"), Path("kept").absolute()
    monkeypatch.chdir(tmp_path_factory.mktemp("other"))
    env.reset(seed=1)
    env.close()
    assert [path.name for path in kept.iterdir()] == ["1.replay"]


def test_a_result_terminates_and_only_max_cycles_truncates():
    for options, ends in [({"rules": {"max_moves": 3}}, (True, False)), ({"max_cycles": 3}, (False, True))]:
        env = cabinet.gym_env("predator", ["predator=agent", "prey=veteran"], **options)
        env.reset(seed=1)
        assert [env.step(0)[2:4] for _ in range(3)] == [(False, False), (False, False), ends]
        with pytest.raises(ResetNeeded):
            env.step(0)


def test_a_step_repeats_its_action_and_a_mod_shapes_the_reward():
    mod = written("steady.lua", "function on.tick() score.add(1, 0.5) end")
    env = cabinet.gym_env("cervi", mods=mod, repeat=3, observation="view")
    env.reset(seed=1)
    view, reward, *_ = env.step(1)
    assert (view.tick, view.seat, reward) == (6, 1, 3)


def test_one_who_is_dead_for_good_leaves_at_once():
    env = cabinet.parallel_env("cervi", ["agent,count=4"])
    env.reset(seed=1)
    steps = episode(env)
    observations, _, terminations, _, infos = first = next(step for step in steps if any(step[2].values()))
    (dead,) = (agent for agent, has_ended in terminations.items() if has_ended)
    assert not infos[dead]["alive"] and not observations[dead]["vector"].any()
    assert dead not in steps[[step is first for step in steps].index(True) + 1][0]
    assert [info["won"] for info in steps[-1][4].values()].count(True) == 1
    assert env.step({}) == ({}, {}, {}, {}, {})


def test_one_who_may_come_back_stays():
    mod = (
        "function on.tick(t) if t == 2 then game.kill{seat=1} elseif t == 6 then game.respawn{seat=1} end end"
    )
    env = cabinet.parallel_env("cervi", ["agent,count=3"], mods=[written("back.lua", mod)], max_cycles=4)
    env.reset(seed=1)
    assert [infos["agent_0"]["alive"] for *_, infos in episode(env)] == [False, False, True, True]


@pytest.mark.parametrize("duplicate", [copy.deepcopy, lambda env: pickle.loads(pickle.dumps(env))])
def test_a_copy_goes_on_alike_with_its_bots_and_mods(game, duplicate):
    mod = written("lottery.lua", "n = 0 function on.tick() n = n + math.random() score.add(1, n) end")
    env = cabinet.parallel_env(game, CROWDS[game], mods=[mod], rounds=3, max_cycles=60)
    fresh = duplicate(env)
    assert data_equivalence(env.reset(seed=3), fresh.reset(seed=3), exact=True)
    episode(env)
    env.reset()
    for _ in range(10):
        env.step(dict.fromkeys(env.agents, 1))
    twin = duplicate(env)
    for _ in range(3):
        assert data_equivalence(episode(env), episode(twin), exact=True)
        assert data_equivalence(env.reset(), twin.reset(), exact=True)


def test_episodes_differ_until_they_are_seeded(game):
    first, second = (
        cabinet.parallel_env(
            game, CROWDS[game], rules={"shuffle_starts": True} if game == "bomberman" else {}
        )
        for _ in "12"
    )
    assert len({first.reset() and first.state().tobytes() for _ in range(6)}) > 1
    assert data_equivalence(first.reset(seed=2**64 - 1), second.reset(seed=2**64 - 1), exact=True)


def test_a_bots_think_runs_in_an_environment():
    env = cabinet.gym_env("predator", ["predator=agent", "prey=rookie"], observation="view")
    view, _ = env.reset(seed=1)
    game = env.game()
    sim = game.imagine()
    sim.step({view.seat: "left"})
    assert sim.view().me.x == (view.me.x - 1) % 10 == env.copy().step(env.actions.index(["left"]))[0].me.x
    assert game.path(x=view.me.x, y=(view.me.y + 1) % 10).button == "down"
    with pytest.raises(cabinet.QueryError, match="unknown query 'pth'"):
        game.pth()
    env.step(0)
    with pytest.raises(cabinet.QueryError, match="lasts only until"):
        sim.view()


def test_other_threads_run_during_a_step():
    env = cabinet.gym_env("bomberman", ["agent", "veteran,count=3"], repeat=1000, rules={"open_ended": True})
    env.reset(seed=1)
    stepping, refusals = threading.Thread(target=env.step, args=[0]), []
    stepping.start()
    while stepping.is_alive() and not refusals:
        try:
            env.max_cycles = 5
        except RuntimeError as refusal:
            refusals.append(str(refusal))
    stepping.join()
    assert refusals == ["another thread is using this environment"]


@pytest.mark.parametrize(
    ("options", "words"),
    [
        ({"game": "cerv"}, "unknown game 'cerv'"),
        ({"players": ["agent", "rooky"]}, "rooky"),
        ({"players": ["agent", "human"]}, "write `agent`"),
        ({"players": ["rookie,count=2"]}, "none of the players is `agent`"),
        ({"players": ["agent,count=2"]}, "gym_env takes one agent, not 2"),
        ({"players": ["agent"]}, "2 to 8 players"),
        ({"arena": "nowhere"}, "nowhere"),
        ({"rules": {"sped": 1}}, "sped"),
        ({"rules": {"min_speed": 500}}, "must not be above"),
        ({"observation": "pixels"}, "valid: arrays, flat, picture, view"),
        ({"repeat": 0}, "repeat is a whole number from 1"),
        ({"max_cycles": 1.5}, "max_cycles is a whole number"),
        ({"keep_dead": 1}, "keep_dead: invalid type"),
        ({"render_mode": "ansi"}, "unknown render_mode"),
    ],
)
def test_bad_settings_name_their_cause(options, words):
    with pytest.raises(ValueError, match=words):
        cabinet.gym_env(**{"game": "cervi", **options})


def test_a_mods_error_ends_the_match():
    mod = written("x.lua", "local n = 0 function on.tick() n = n + 1 assert(n ~= 3, 'boom') end")
    envs = cabinet.vector_env("cervi", num_envs=2, mods=mod)
    for seed in range(2):
        envs.reset(seed=seed)
        envs.step([0, 0])
        with pytest.raises(RuntimeError, match="boom"):
            envs.step([0, 0])
        with pytest.raises(ResetNeeded):
            envs.step([0, 0])


def test_a_bad_action_is_refused_and_plays_nothing():
    env = cabinet.parallel_env("cervi", ["agent,count=2"], observation="view")
    with pytest.raises(ResetNeeded):
        env.step({})
    env.reset(seed=1)
    for actions, words in [
        ({"agent_0": 3}, "valid: 0 to 2"),
        ({"agent_0": 1.0}, "whole"),
        ({"x": 0}, "agent 'x'"),
    ]:
        with pytest.raises(ValueError, match=words):
            env.step(actions)
    assert env.step({})[0]["agent_0"].tick == 2


def test_a_failing_mod_raises_and_a_failing_bot_warns():
    env = cabinet.gym_env("cervi", mods=[written("bad.lua", "function on.tick()\n error('oh') end")])
    env.reset()
    with pytest.raises(RuntimeError, match="bad.lua:2: oh"):
        env.step(0)
    env = cabinet.gym_env("cervi", ["agent", written("sick.py", "def think(view):\n    1 / 0")])
    env.reset()
    with pytest.warns(RuntimeWarning, match="sick.py:2: ZeroDivisionError"):
        env.step(0)


def test_a_game_in_lua_and_a_mode_with_a_button_of_its_own_are_environments():
    written(
        "walk.lua",
        """info { seats = 1, buttons = { "go" } }
        function new() return { x = 0 } end
        function tick(state, held) if held[1].go then state.x = state.x + 1 end end
        function outcome(state) return state.x == 5 and { 1 } end""",
    )
    env = cabinet.parallel_env("walk.lua")
    env.reset(seed=1)
    assert len(episode(env, policy=lambda agent: 1)) == 5

    plain, reef = cabinet.parallel_env("predator"), cabinet.parallel_env("reef")
    choices = [env.action_space(env.possible_agents[0]).n for env in (plain, reef)]
    assert choices[1] > choices[0]
