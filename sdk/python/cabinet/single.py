"""Gymnasium's API, for one agent."""

from collections.abc import Sequence
from typing import Any

import gymnasium
import numpy as np
from gymnasium.envs.registration import EnvSpec
from gymnasium.error import ResetNeeded
from typing_extensions import Unpack

from cabinet.bot import Game
from cabinet.matches import Described, Flags, Matches, Options, Path, Step


class GymEnv(Described, gymnasium.Env[Any, np.int64]):
    """One match, in which every other seat is a bot's."""

    metadata = {"render_modes": ["rgb_array"]}  # noqa: RUF012

    def __init__(
        self, game: Path, players: Sequence[str] | str | None = None, **options: Unpack[Options]
    ) -> None:
        self._matches = matches = Matches(game, players, options)
        if len(matches.seats) > 1:
            raise ValueError(
                f"gym_env takes one agent, not {len(matches.seats)}: use parallel_env or vector_env"
            )
        self.metadata, self.render_mode = matches.metadata, matches.render_mode
        self.observation_space, self.action_space = matches.observation_space(), matches.action_space()
        arguments = {"game": game, "players": players, **options}
        self.spec = EnvSpec(f"cabinet/{matches.game}-v{matches.version}", "cabinet:gym_env", kwargs=arguments)
        self._is_over = False

    def reset(
        self, *, seed: int | None = None, options: dict[str, Any] | None = None
    ) -> tuple[Any, dict[str, Any]]:
        step = self._matches.reset([seed], options, has_state=False)
        super().reset(seed=None if seed is None else int(seed))
        self._is_over = False
        return self._matches.by_agent(step.observations)[0], self._info(step)

    def step(self, action: int | np.integer[Any]) -> tuple[Any, float, bool, bool, dict[str, Any]]:
        if self._is_over:
            raise ResetNeeded("the episode is over: call reset()")
        step = self._matches.step(action)
        terminated, truncated = step.terminated.item(), step.truncated.item()
        self._is_over = terminated or truncated
        observation = self._matches.by_agent(step.observations)[0]
        return observation, step.rewards.item(), terminated, truncated, self._info(step)

    def action_masks(self) -> Flags:
        """For each action, whether no other is safer."""
        return self._matches.action_masks().ravel()

    def game(self) -> Game:
        """What a bot in the agent's seat has as `game`: the queries, and `imagine()`."""
        return self._matches.game_of(0)

    def render(self) -> Any:
        return self._matches.render(0)

    def close(self) -> None:
        self._matches.close()

    def _info(self, step: Step) -> dict[str, Any]:
        matches, info = self._matches, {"alive": step.alive.item(), "won": step.won.item()}
        extras: dict[str, Any] = {}
        if matches.gives_masks:
            extras["action_mask"] = self.action_masks().view(np.int8)
        if matches.gives_events:
            (extras["events"],) = matches.events()
        if matches.gives_stats and self._is_over:
            extras["episode"] = {key: values.item() for key, values in matches.episodes().items()}
        return info | extras


gym_env = GymEnv
