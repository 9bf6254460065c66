from pathlib import Path

import numpy as np

CROWDS = {
    "bomberman": ["agent,count=3", "rookie"],
    "cervi": ["agent,count=3", "veteran"],
    "predator": ["predator=agent,count=2", "prey=agent", "prey=veteran,count=2"],
}


def written(name, text):
    Path(name).write_text(text)
    return name


def episode(env, seed=0, policy=None):
    """Each step of a parallel environment that has been reset, to the end. Actions are random by default."""
    random, steps = np.random.default_rng(seed), []
    policy = policy or (lambda agent: random.integers(len(env.actions)))
    while env.agents:
        steps.append(env.step({agent: policy(agent) for agent in env.agents}))
    return steps


def total(steps, agent):
    return sum(rewards.get(agent, 0) for _, rewards, *_ in steps)


def plane(env, observation, name):
    """The offsets from the agent of the cells that are set."""
    cells = observation["planes"][env.labels["planes"].index(name)]
    return {(x - len(cells) // 2, y - len(cells) // 2) for y, x in np.argwhere(cells).tolist()}
