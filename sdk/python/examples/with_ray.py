"""Plays on every core that Ray has. Set RAY_ADDRESS to use a cluster, each of whose computers has the wheel."""

import numpy as np
import ray

import cabinet

STEPS = 300


def play(envs: cabinet.VectorEnv, seed: int) -> tuple[int, int]:
    """Gives the living agents' steps, and their wins. The environment has come here as a pickle."""
    envs.reset(seed=seed)
    steps = wins = 0
    for _ in range(STEPS):
        infos = envs.step(envs.action_space.sample())[-1]
        steps, wins = steps + infos["alive"].sum(), wins + infos["won"].sum()
    return steps, wins


def main() -> None:
    ray.init()
    envs = cabinet.vector_env("cervi", ["agent,count=8"], num_envs=64)
    task, workers = ray.remote(play), int(ray.cluster_resources()["CPU"])
    steps, wins = np.sum(
        ray.get([task.remote(envs, worker * envs.num_matches) for worker in range(workers)]), 0
    )
    print(f"{workers} workers played {steps:,} agent-steps, with {wins:,} wins")


if __name__ == "__main__":
    main()
