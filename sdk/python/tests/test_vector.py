import pickle

import numpy as np
import pytest
from gymnasium.utils.env_checker import data_equivalence
from gymnasium.vector import SyncVectorEnv
from support import CROWDS

import cabinet


def play(envs, steps, seed=1):
    random = np.random.default_rng(0)
    return [envs.reset(seed=seed), *(envs.step(random.integers(3, size=envs.num_envs)) for _ in range(steps))]


@pytest.mark.parametrize("mode", ["NextStep", "SameStep"])
def test_it_agrees_with_gymnasiums_own(game, mode):
    options = {"max_cycles": 70, "rounds": 2}
    ours = cabinet.vector_env(game, num_envs=3, autoreset_mode=mode, **options)
    theirs = SyncVectorEnv([lambda: cabinet.gym_env(game, **options)] * 3, autoreset_mode=mode)
    assert (ours.observation_space, ours.action_space) == (theirs.observation_space, theirs.action_space)
    for one, other in zip(play(ours, 250), play(theirs, 250), strict=True):
        assert data_equivalence(one, other, exact=True)


def test_threads_change_nothing_and_earlier_arrays_are_kept(game):
    one, three = (cabinet.vector_env(game, CROWDS[game], 30, threads=it, max_cycles=25) for it in (1, 3))
    steps = play(one, 60)
    assert data_equivalence(steps, play(three, 60), exact=True)
    assert data_equivalence(steps[0], one.reset(seed=1), exact=True)


def test_the_dead_are_masked_until_their_match_ends():
    envs = cabinet.vector_env("cervi", ["agent,count=4"], 5)
    steps = play(envs, 400)[1:]
    for observations, _, terminated, _, infos in steps:
        assert np.array_equal(observations["vector"].any(axis=1), infos["alive"])
        assert all(len(set(match)) == 1 for match in terminated.reshape(5, 4))
    assert any(step[2].any() for step in steps)
    assert any((~step[4]["alive"] & ~step[2]).any() for step in steps)


def test_a_pickle_goes_on_alike():
    envs = cabinet.vector_env("predator", CROWDS["predator"], 4, threads=2, max_cycles=9)
    play(envs, 18)
    twin = pickle.loads(pickle.dumps(envs))
    for _ in range(20):
        actions = envs.action_space.sample()
        assert data_equivalence(envs.step(actions), twin.step(actions), exact=True)


def test_bad_batches_are_refused():
    envs = cabinet.vector_env("cervi", ["agent,count=2"], 2)
    with pytest.raises(ValueError, match="2 matches to seed, not 4"):
        envs.reset(seed=[1, 2, 3, 4])
    envs.reset()
    with pytest.raises(ValueError, match="takes 4 actions, one for each agent, not 2"):
        envs.step([0, 0])
