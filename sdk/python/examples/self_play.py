"""Cats and mice learn with PPO against each other and their earlier selves. Each side is saved as a bot."""

# Parts of PyTorch have no types.
# mypy: allow-untyped-calls

import argparse
import copy
import shutil
from pathlib import Path

import numpy as np
import torch
from torch import Tensor, nn
from torch.distributions import Categorical
from tqdm import trange

import cabinet

CATS, MICE, MATCHES = 4, 2, 128
STEPS, EPOCHS, BATCH = 48, 2, 2048
DISCOUNT, SMOOTHING, CLIP, ENTROPY = 0.97, 0.9, 0.2, 0.01
# So many updates lie between two earlier selves.
GENERATION = 10
KEYS = "seen", "chosen", "rewards", "acted", "goes_on"


def network(inputs: int, outputs: int) -> nn.Sequential:
    return nn.Sequential(
        nn.Linear(inputs, 96), nn.Tanh(), nn.Linear(96, 64), nn.Tanh(), nn.Linear(64, outputs)
    )


class Side:
    """One policy for all of a side's pieces. In a third of the matches an earlier self plays instead."""

    def __init__(self, slots: Tensor, is_old: Tensor, inputs: int, actions: int) -> None:
        self.own, self.old = slots[~is_old].flatten(), slots[is_old].flatten()
        # The last output is the value, which shares the layers before it.
        self.network = network(inputs, actions + 1)
        self.selves = [copy.deepcopy(self.network)]
        self.rival = self.selves[0]
        self.optimizer = torch.optim.Adam(self.network.parameters())

    def learn(self, rollout: dict[str, Tensor], rate: float) -> None:
        """`rollout` has a row for each step, and one more of what was seen after the last."""
        seen, chosen, rewards, acted, goes_on = (rollout[key][:, self.own] for key in KEYS)
        with torch.no_grad():
            outputs = self.network(seen)
        values, advantages = outputs[..., -1], torch.zeros(STEPS + 1, len(self.own))
        for step in reversed(range(STEPS)):
            later = values[step + 1] + SMOOTHING * advantages[step + 1]
            advantages[step] = rewards[step] + DISCOUNT * goes_on[step] * later - values[step]
        odds = Categorical(logits=outputs[:-1, :, :-1]).log_prob(chosen)
        columns = seen[:-1], chosen, odds, advantages[:-1], (advantages + values)[:-1]
        samples = [column[acted] for column in columns]
        self.optimizer.param_groups[0]["lr"] = rate
        for _ in range(EPOCHS):
            for rows in torch.randperm(len(samples[0])).split(BATCH):
                self.optimizer.zero_grad()
                self.loss(*(column[rows] for column in samples)).backward()
                nn.utils.clip_grad_norm_(self.network.parameters(), 0.5)
                self.optimizer.step()

    def loss(self, seen: Tensor, chosen: Tensor, odds: Tensor, advantage: Tensor, worth: Tensor) -> Tensor:
        outputs = self.network(seen)
        policy = Categorical(logits=outputs[:, :-1])
        ratio = (policy.log_prob(chosen) - odds).exp()
        advantage = (advantage - advantage.mean()) / (advantage.std(correction=0) + 1e-8)
        gain = torch.min(ratio * advantage, ratio.clamp(1 - CLIP, 1 + CLIP) * advantage)
        loss: Tensor = ((outputs[:, -1] - worth) ** 2 - gain - ENTROPY * policy.entropy()).mean()
        return loss

    def save(self, folder: Path, version: int) -> None:
        *weights, last, bias = (part.detach().numpy() for part in self.network.parameters())
        folder.mkdir(parents=True, exist_ok=True)
        np.savez(folder / "weights.npz", *weights, last[:-1], bias[:-1], version=version)
        shutil.copy(Path(__file__).with_name("trained_bot.py"), folder / "main.py")


def play(envs: cabinet.VectorEnv, sides: list[Side], seen: Tensor, alive: Tensor) -> dict[str, Tensor]:
    """A catch is worth 1 to every cat, and costs the mouse as much."""
    steps = []
    for _ in range(STEPS):
        chosen = torch.zeros(envs.num_envs, dtype=torch.int64)
        for side in sides:
            for policy, slots in ((side.network, side.own), (side.rival, side.old)):
                chosen[slots] = Categorical(logits=policy(seen[slots])[:, :-1]).sample()
        arrays, _, ended, _, infos = envs.step(chosen.numpy())
        lived = (
            np.where(ended, infos["final_info"]["alive"], infos["alive"]) if ended.any() else infos["alive"]
        )
        caught = (alive & ~torch.tensor(lived)).float().view(MATCHES, -1)
        rewards = torch.hstack([caught.sum(1, keepdim=True).expand(-1, CATS), -caught[:, CATS:]])
        steps.append((seen, chosen, rewards.flatten(), alive, torch.tensor(lived & ~ended)))
        seen, alive = torch.from_numpy(arrays), torch.tensor(infos["alive"])
    rollout = {key: torch.stack(column) for key, column in zip(KEYS, zip(*steps))}
    return rollout | {"seen": torch.cat([rollout["seen"], seen[None]]), "alive": alive}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--out", type=Path, default=Path("self_play"))
    parser.add_argument("--updates", type=int, default=500)
    parser.add_argument("--seed", type=int, default=1)
    arguments = parser.parse_args()
    torch.set_num_threads(1)
    torch.manual_seed(arguments.seed)
    random = np.random.default_rng(arguments.seed)

    players = [f"predator=agent,count={CATS}", f"prey=agent,count={MICE}"]
    envs = cabinet.vector_env("predator", players, MATCHES, observation="flat", autoreset_mode="SameStep")
    arrays, infos = envs.reset(seed=arguments.seed)
    seen, alive = torch.from_numpy(arrays), torch.tensor(infos["alive"])
    slots, thirds = torch.arange(envs.num_envs).view(MATCHES, -1), torch.arange(MATCHES) % 3
    cats = Side(slots[:, :CATS], thirds == 1, seen.shape[1], len(envs.actions))
    mice = Side(slots[:, CATS:], thirds == 2, seen.shape[1], len(envs.actions))

    for update in trange(arguments.updates):
        with torch.no_grad():
            rollout = play(envs, [cats, mice], seen, alive)
        seen, alive = rollout["seen"][-1], rollout["alive"]
        for side in (cats, mice):
            side.learn(rollout, rate=2e-3 * (1 - update / arguments.updates))
            if update % GENERATION == GENERATION - 1:
                side.selves.append(copy.deepcopy(side.network))
            side.rival = side.selves[random.integers(len(side.selves))]

    for side, name, word in ((cats, "cat", "predator"), (mice, "mouse", "prey")):
        side.save(arguments.out / name, envs.observation_version)
        print(f"Try it: cabinet grade predator {arguments.out / name} --side {word} --against veteran")


if __name__ == "__main__":
    main()
