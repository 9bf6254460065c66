import hashlib
from pathlib import Path

import numpy as np
import pytest
from support import CROWDS, episode, plane, written

import cabinet

# What each version's arrays hold in one seeded episode. If one of these changes, raise that version.
DIGESTS = {("bomberman", 1): "9e54d79dcb5a", ("cervi", 1): "840338093b0c", ("predator", 1): "d58c056170b8"}


def test_a_version_keeps_its_meaning(game):
    env, digest = cabinet.parallel_env(game, ["agent,count=6"], max_cycles=150), hashlib.sha256()
    env.reset(seed=1)
    counter = iter(range(10**6))
    for observations, *_ in episode(env, policy=lambda agent: next(counter) ** 2 // 50 % len(env.actions)):
        for agent, arrays in observations.items():
            assert arrays in env.observation_space(agent)
            digest.update(b"".join(array.tobytes() for array in arrays.values()))
    assert digest.hexdigest()[:12] == DIGESTS[game, env.observation_version]


def test_predators_planes_show_what_is_in_sight_and_the_marks():
    arena = written("room.txt", "C.M.M.\n.#....\nC.....\n")
    mod = written("m.lua", "function on.round_start() mark{kind='a', x=1, y=0} mark{kind='b', x=4, y=2} end")
    players = ["predator=agent,count=2", "prey=agent,count=2"]
    env = cabinet.parallel_env("predator", players, arena=arena, mods=[mod], rules={"wrap": False})
    seen = env.reset(seed=1)[0]["predator_0"]
    assert [plane(env, seen, name) for name in ("ally", "opponent", "mark")] == [{(0, 2)}, {(2, 0)}, {(1, 0)}]
    assert {(x, y) for x, y in plane(env, seen, "wall") if x >= 0 and 0 <= y < 3} == {(1, 1)}
    assert {(-1, 0), (0, -1), (0, 3)} <= plane(env, seen, "wall")
    vector = dict(zip(env.labels["vector"], seen["vector"].tolist(), strict=True))
    assert (vector["predator"], vector["opponent_x"], vector["mark_x"]) == (1, 0.5, 0.25)


def test_bombermans_planes_agree_with_the_view():
    env = cabinet.gym_env("bomberman", ["agent", "rookie"], mods=["hill"])
    env.reset(seed=1)
    seen = env.step(env.actions.index(["bomb"]))[0]
    view = env.game().imagine().view()
    x, y = round(view.me.x), round(view.me.y)
    near = {
        (across - x, down - y): tile for down, row in enumerate(view.tiles) for across, tile in enumerate(row)
    }
    near = {offset: tile for offset, tile in near.items() if max(map(abs, offset)) <= 5}
    assert plane(env, seen, "bricks") == {offset for offset, tile in near.items() if tile == "+"}
    assert plane(env, seen, "wall") & near.keys() == {offset for offset, tile in near.items() if tile == "#"}
    assert plane(env, seen, "bomb") == {(0, 0)}
    assert plane(env, seen, "danger") == {(fire.x - x, fire.y - y) for fire in env.game().danger()}
    assert seen["vector"][env.labels["vector"].index("mark_x")] != 0


def test_cervis_rays_agree_with_the_query():
    mod = written("m.lua", "function on.round_start() mark{kind='a', x=100, y=164} end")
    starts = [{"x": 100, "y": 100, "degrees": 0}, {"x": 196, "y": 100, "degrees": 90}]
    env = cabinet.gym_env("cervi", ["agent", "rookie"], mods=[mod], rules={"starts": starts})
    _, enemies, marks = env.reset(seed=1)[0]["rays"]
    assert (enemies.argmax(), enemies.max(), marks.max()) == (6, 0.25, 0.5) and marks.argmax() in (10, 11)
    for _ in range(60):
        obstacles = env.step(1)[0]["rays"][0]
        distances = np.array(env.game().rays(angles=np.radians(np.arange(-120, 121, 20)), range=131))
        assert np.count_nonzero(abs(3 + 128 * (1 - obstacles) - distances) > 2) <= 1, "one may graze a trail"


@pytest.mark.parametrize("repeat", [1, 4, 8, 13])
def test_the_mask_lets_a_random_agent_bomb_and_live(repeat):
    def deaths(is_masked):
        idle, random, count, bricks = (
            written("idle.lua", "function think() end"),
            np.random.default_rng(1),
            0,
            0,
        )
        env = cabinet.gym_env("bomberman", ["agent", idle], max_cycles=400 // repeat, repeat=repeat)
        for seed in range(20):
            seen, is_over = env.reset(seed=seed)[0], False
            while not is_over:
                allowed = np.flatnonzero(env.action_masks() | (not is_masked))
                seen, _, terminated, truncated, info = env.step(random.choice(allowed))
                is_over, bricks = terminated or truncated, bricks + len(plane(env, seen, "bomb"))
            count += not info["alive"]
        assert bricks > 100 / repeat
        return count

    assert deaths(is_masked=False) >= 12
    assert deaths(is_masked=True) == 0


def test_a_mouses_mask_keeps_it_from_the_cats_in_sight():
    arena = written("lane.txt", "#######\n#C.M..#\n#######")
    env = cabinet.parallel_env("predator", ["predator=agent", "prey=agent"], arena=arena, action_mask=True)
    infos = env.reset(seed=1)[1]
    assert infos["predator_0"]["action_mask"].all()
    assert [env.actions[it] for it in np.flatnonzero(infos["prey_0"]["action_mask"] == 0)] == [["left"]]


WITNESS = """
import hashlib
from cabinet import actions, game

def think(view):
    arrays = game.observe()
    seen = hashlib.sha256(b"".join(it.tobytes() for it in [*arrays.values(), game.action_mask()])).hexdigest()
    if view.tick >= 30:
        raise ValueError(seen)
    return actions[1]
"""


@pytest.mark.parametrize(
    ("game", "mod"), [("bomberman", "hill"), ("cervi", "powerups"), ("predator", "cheese")]
)
def test_a_bot_is_shown_what_an_agent_is(game, mod, program):
    env = cabinet.gym_env(game, ["agent", "prey=rookie" if game == "predator" else "rookie"], mods=[mod])
    env.reset(seed=4)
    while env.game().imagine().view().tick < 30:
        arrays = env.step(1)[0]
    seen = hashlib.sha256(b"".join(it.tobytes() for it in [*arrays.values(), env.action_masks()])).hexdigest()
    Path("witness.py").write_text(WITNESS)
    rival = "prey=rookie" if game == "predator" else "rookie"
    report = program(
        "run", game, "-p", "witness.py", "-p", rival, "--mod", mod, "--seed", 4, "--ticks", 40, "--json"
    )
    assert seen in report["faults"][0]["message"]


def test_the_state_holds_every_seats_observation(game):
    env = cabinet.parallel_env(game, CROWDS[game])
    first = next(iter(env.reset(seed=1)[0].values()))
    flat = np.concatenate([array.ravel() for array in first.values()])
    assert env.state() in env.state_space
    assert np.array_equal(env.state().reshape(5 if game == "predator" else 4, -1)[0], flat)


def test_a_bot_can_have_the_picture_that_it_was_trained_on():
    env = cabinet.gym_env("bomberman", observation="picture")
    assert np.array_equal(env.reset(seed=1)[0], env.game().observe(env.observation_version))
