"""PettingZoo's parallel API."""

from collections.abc import Iterable, Mapping, Sequence
from itertools import compress, repeat
from typing import Any

import numpy as np
import pettingzoo
from gymnasium import spaces
from gymnasium.utils import seeding
from numpy.typing import NDArray
from typing_extensions import Unpack

from cabinet.bot import Game
from cabinet.matches import Described, Flags, Matches, Options, Path, Step

Infos = dict[str, dict[str, Any]]
# By whether the agent is alive.
_INFOS = [{"alive": False, "won": False}, {"alive": True, "won": False}]


class ParallelEnv(Described, pettingzoo.ParallelEnv[str, Any, Any]):  # type: ignore[misc]
    """One match, with any number of agents."""

    def __init__(
        self, game: Path, players: Sequence[str] | str | None = None, **options: Unpack[Options]
    ) -> None:
        self._matches = matches = Matches(game, players, options)
        self.metadata = {**matches.metadata, "is_parallelizable": True}
        self.render_mode = matches.render_mode
        self.seats = dict(matches.seats)
        """Each agent's seat, as views and results count them."""
        self.possible_agents = list(matches.seats)
        self._keep([False] * len(matches.seats))
        self.observation_spaces = {agent: matches.observation_space() for agent in matches.seats}
        self.action_spaces = {agent: matches.action_space() for agent in matches.seats}
        self.state_space = matches.state_space()
        self.np_random = seeding.np_random()[0]
        """For wrappers to draw from. The match has numbers of its own."""

    def observation_space(self, agent: str) -> spaces.Space[Any]:
        return self.observation_spaces[agent]

    def action_space(self, agent: str) -> spaces.Space[Any]:
        return self.action_spaces[agent]

    def reset(
        self, seed: int | None = None, options: dict[str, Any] | None = None
    ) -> tuple[dict[str, Any], Infos]:
        step = self._matches.reset([seed], options, has_state=True)
        if seed is not None:
            self.np_random = seeding.np_random(int(seed))[0]
        self.seats = dict(self._matches.seats)
        self._keep([True] * len(self.seats))
        return self._observations(step), self._infos(step)

    def step(
        self, actions: Mapping[str, Any]
    ) -> tuple[dict[str, Any], dict[str, float], dict[str, bool], dict[str, bool], Infos]:
        """An agent that is given no action takes the first."""
        if not actions.keys() <= self.seats.keys():
            stranger = next(agent for agent in actions if agent not in self.seats)
            raise ValueError(f"unknown agent {stranger!r}; valid: {', '.join(self.seats)}")
        if not self.agents and self._matches.has_begun:
            return {}, {}, {}, {}, {}
        step = self._matches.step(list(map(actions.get, self.seats, repeat(0))))
        terminated, truncated = (step.terminated | step.out).tolist(), step.truncated.tolist()
        result = (
            self._observations(step),
            self._mostly(float, step.rewards.tolist()),
            self._mostly(bool, terminated),
            self._mostly(bool, truncated),
            self._infos(step),
        )
        if True in terminated or True in truncated:
            self._keep([not any(ends) for ends in zip(terminated, truncated, strict=True)])
        return result

    def state(self) -> Any:
        """Every seat's observation, the bots' too, as one row of floats. With views, a spectator's view."""
        return self._matches.states()[0]

    def action_masks(self) -> dict[str, Flags]:
        """For each agent and action, whether no other action is safer."""
        return self._by_name(self._matches.action_masks())

    def game(self, agent: str) -> Game:
        """What a bot in this agent's seat has as `game`: the queries, and `imagine()`."""
        return self._matches.game_of(list(self.seats).index(agent))

    def render(self) -> NDArray[np.uint8] | None:
        return self._matches.render(0)

    def close(self) -> None:
        self._matches.close()
        self._keep([False] * len(self.seats))

    def _keep(self, is_in: list[bool]) -> None:
        self._is_in, self.agents = is_in, list(compress(self.seats, is_in))
        self._blanks = {kind: dict.fromkeys(self.agents, kind()) for kind in (bool, float)}

    def _mostly(self, kind: type[bool] | type[float], values: list[Any]) -> dict[str, Any]:
        """Most steps have no reward and no end, and to copy a dict is far quicker than to fill one."""
        return self._by_name(values) if any(values) else self._blanks[kind].copy()

    def _observations(self, step: Step) -> dict[str, Any]:
        if not isinstance(step.observations, dict) or len(step.observations) != 2:
            return self._by_name(self._matches.by_agent(step.observations))
        # The usual case, spelled out for speed. The dead share one pair of arrays.
        (first, ones), (second, others) = step.observations.items()
        alive = step.alive.tolist()
        dead = alive.index(False) if False in alive else 0
        zeros = {first: ones[dead], second: others[dead]}
        observations = self._by_name(map(dict.copy, repeat(zeros)))
        for row, agent in compress(enumerate(self.seats), alive):
            if agent in observations:
                own = observations[agent]
                own[first], own[second] = ones[row], others[row]
        return observations

    def _by_name(self, values: Iterable[Any]) -> dict[str, Any]:
        blank = self._blanks[bool]
        own = values if len(blank) == len(self.seats) else compress(values, self._is_in)
        # A copy has its size already.
        named: dict[str, Any] = blank.copy()
        named.update(zip(blank, own))
        return named

    def _infos(self, step: Step) -> Infos:
        alive, won = step.alive.tolist(), step.won.tolist()
        infos = self._by_name(map(dict.copy, map(_INFOS.__getitem__, alive)))
        for agent in compress(self.seats, won) if True in won else ():
            infos.get(agent, {})["won"] = True
        if self._matches.gives_masks:
            for agent, mask in self.action_masks().items():
                infos[agent]["action_mask"] = mask.view(np.int8)
        if self._matches.gives_events:
            (events,) = self._matches.events()
            for info in infos.values():
                info["events"] = events
        if self._matches.gives_stats and (ended := step.terminated | step.truncated | step.out).any():
            stats = self._matches.episodes()
            for row, agent in compress(enumerate(self.seats), ended):
                infos.get(agent, {})["episode"] = {key: values[row].item() for key, values in stats.items()}
        return infos


parallel_env = ParallelEnv
