"""Trains a cat with PPO, and saves it in a folder as a bot, with its learning curve."""

import argparse
import shutil
from pathlib import Path
from typing import Any

import numpy as np
import torch
from matplotlib.figure import Figure
from stable_baselines3 import PPO
from stable_baselines3.common.callbacks import BaseCallback

import cabinet
from cabinet.sb3 import SB3VecEnv

PLAYERS = ["predator=agent,count=4", "prey=rookie", "prey=veteran"]


class Curve(BaseCallback):
    """Notes how long the latest rounds took, and how many the cats won."""

    def __init__(self) -> None:
        super().__init__()
        self.points: list[tuple[int, Any, Any]] = []

    def _on_step(self) -> bool:
        return True

    def _on_rollout_end(self) -> None:
        # The very first rounds to end are the lucky ones.
        if (rounds := self.model.ep_info_buffer) and len(rounds) >= self.training_env.num_envs:
            won = np.mean(list(self.model.ep_success_buffer or ()))
            self.points.append((self.num_timesteps, 100 * won, np.mean([it["l"] for it in rounds])))

    def save(self, path: Path) -> None:
        steps, *lines = np.reshape(self.points, (-1, 3)).T
        figure = Figure((8, 3), layout="constrained")
        for axes, line, title in zip(
            figure.subplots(1, 2), lines, ["Rounds won, %", "Moves in a round"], strict=True
        ):
            axes.plot(steps / 1e6, line)
            axes.set(title=title, xlabel="Million agent-steps", ylim=(0, None))
        figure.savefig(path)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--out", type=Path, default=Path("cat"))
    parser.add_argument("--steps", type=int, default=3_000_000)
    parser.add_argument("--seed", type=int, default=1)
    arguments = parser.parse_args()
    arguments.out.mkdir(parents=True, exist_ok=True)

    torch.set_num_threads(1)
    envs, curve = cabinet.vector_env("predator", PLAYERS, num_envs=64), Curve()
    model = PPO(
        "MultiInputPolicy",
        SB3VecEnv(envs),
        learning_rate=lambda left: 2e-3 * left,
        n_steps=64,
        batch_size=1024,
        n_epochs=3,
        gamma=0.97,
        ent_coef=0.01,
        stats_window_size=2000,
        seed=arguments.seed,
    )
    model.learn(arguments.steps, curve, progress_bar=True)

    layers = torch.nn.Sequential(*model.policy.mlp_extractor.policy_net, model.policy.action_net)
    weights = [part.detach().cpu().numpy() for part in layers.parameters()]
    np.savez(arguments.out / "weights.npz", *weights, version=envs.observation_version)
    shutil.copy(Path(__file__).with_name("trained_bot.py"), arguments.out / "main.py")
    curve.save(arguments.out / "curve.png")
    print(
        f"Try it: cabinet grade predator {arguments.out} --side predator --against rookie --against veteran"
    )


if __name__ == "__main__":
    main()
