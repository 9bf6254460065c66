import re
import subprocess
import sys
from pathlib import Path

import numpy as np
from support import written

import cabinet
from cabinet.sb3 import SB3VecEnv

PACKAGE = Path(__file__).parents[1]


def test_the_adapter_tells_a_time_limit_from_a_result():
    mod = written("rent.lua", "function on.tick() score.add(1, 1) end")
    for options, is_truncated in [({"max_cycles": 3}, True), ({"rules": {"max_moves": 3}}, False)]:
        envs = SB3VecEnv(cabinet.vector_env("predator", ["agent", "prey=veteran"], 2, mods=[mod], **options))
        envs.seed(1)
        envs.reset()
        steps = [envs.step(np.zeros(2, int)) for _ in range(3)]
        assert [dones.tolist() for _, _, dones, _ in steps] == [[False] * 2, [False] * 2, [True] * 2]
        observations, _, _, (info, _) = steps[-1]
        time_gone = envs.envs.labels["vector"].index("time_gone")
        assert observations["vector"][0, time_gone] == 0 < info["terminal_observation"]["vector"][time_gone]
        assert (info["TimeLimit.truncated"], info["episode"]["r"], info["episode"]["l"]) == (
            is_truncated,
            3,
            3,
        )


def test_the_adapters_last_info_is_of_the_episode_that_ended():
    envs = SB3VecEnv(cabinet.vector_env("cervi", ["agent", "veteran"], 1))
    envs.seed(1)
    envs.reset()
    while not (step := envs.step(np.zeros(1, int)))[2][0]:
        assert step[3][0]["alive"]
    assert (step[3][0]["alive"], step[3][0]["won"]) == (False, False)


def test_the_trained_cat_is_a_bot_that_can_be_graded(program):
    subprocess.run([sys.executable, PACKAGE / "examples/train_cat.py", "--steps", "1"], check=True)
    assert Path("cat/curve.png").is_file()
    words = "grade predator cat --side predator --against rookie --matches 2 --no-time-limit --json"
    (student,) = program(*words.split())["students"]
    assert student["refused"] is None
    assert program("run", "predator", "-p", "cat", "-p", "prey=rookie", "--json")["faults"] == []


def test_the_manuals_python_runs():
    blocks = re.findall(r"```python\n(.*?)```", (PACKAGE / "../../docs/training.md").read_text(), re.DOTALL)
    assert blocks
    exec("".join(blocks), {})  # noqa: S102


def test_self_play_gives_a_bot_for_each_side(program):
    subprocess.run([sys.executable, PACKAGE / "examples/self_play.py", "--updates", "1"], check=True)
    words = "run predator -p predator=self_play/cat -p prey=self_play/mouse --no-time-limit --json"
    assert program(*words.split())["faults"] == []
