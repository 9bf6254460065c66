"""Gymnasium's vector API, with a slot for each agent of each match."""

from collections.abc import Sequence
from typing import Any

import gymnasium
import numpy as np
from gymnasium.vector import AutoresetMode
from gymnasium.vector.utils import batch_space
from numpy.typing import ArrayLike, NDArray
from typing_extensions import Unpack

from cabinet.matches import Described, Flags, Matches, Options, Path, Step

# Loading a match's scripts takes as long as a short round, so they serve for several.
_ROUNDS = 20
_MODES = {"nextstep": AutoresetMode.NEXT_STEP, "samestep": AutoresetMode.SAME_STEP}


class VectorEnv(Described, gymnasium.vector.VectorEnv[Any, Any, NDArray[Any]]):
    """Slot `i` is agent `i % len(agents)` of match `i // len(agents)`. A match's slots end together."""

    def __init__(
        self,
        game: Path,
        players: Sequence[str] | str | None = None,
        num_envs: int = 1,
        *,
        threads: int = 1,
        autoreset_mode: AutoresetMode | str = AutoresetMode.NEXT_STEP,
        **options: Unpack[Options],
    ) -> None:
        mode = _MODES.get(str(getattr(autoreset_mode, "value", autoreset_mode)).lower().replace("_", ""))
        if mode is None:
            raise ValueError(f"unknown autoreset_mode {autoreset_mode!r}; valid: 'NextStep', 'SameStep'")
        options.setdefault("rounds", _ROUNDS)
        self._matches = matches = Matches(game, players, options, num_envs, threads)
        self.agents = list(matches.seats)
        """The names of one match's slots."""
        self.num_matches, self.num_envs = matches.size, matches.size * len(self.agents)
        self.autoreset_mode = mode
        self.metadata, self.render_mode = {**matches.metadata, "autoreset_mode": mode}, matches.render_mode
        self.single_observation_space = matches.observation_space()
        self.single_action_space = matches.action_space()
        self.observation_space = batch_space(self.single_observation_space, self.num_envs)
        self.action_space = batch_space(self.single_action_space, self.num_envs)
        self.single_state_space = matches.state_space()
        """That of one match's row of `state()`."""

    def reset(
        self, *, seed: int | Sequence[int | None] | None = None, options: dict[str, Any] | None = None
    ) -> tuple[Any, dict[str, Any]]:
        """Match `i` gets `seed + i`, or `seed[i]`."""
        if options and "reset_mask" in options:
            raise ValueError("matches reset themselves, so there is no reset_mask")
        seeds: Sequence[int | None] = [None] * self.num_matches
        if isinstance(seed, int | np.integer):
            seeds = range(seed, seed + self.num_matches)
        elif seed is not None:
            seeds = seed
        if len(seeds) != self.num_matches:
            raise ValueError(f"there are {self.num_matches} matches to seed, not {len(seeds)}")
        step = self._matches.reset(seeds, options, has_state=True)
        super().reset(seed=None if seeds[0] is None else int(seeds[0]))
        return step.observations, self._infos(step)

    def step(self, actions: ArrayLike) -> tuple[Any, NDArray[np.float64], Flags, Flags, dict[str, Any]]:
        step = self._matches.step(actions)
        if (
            self.autoreset_mode is AutoresetMode.NEXT_STEP
            or not (ended := step.terminated | step.truncated).any()
        ):
            return step.observations, step.rewards, step.terminated, step.truncated, self._infos(step)

        final = np.full(self.num_envs, None)
        rows = np.flatnonzero(ended)
        for row, observation in zip(
            rows.tolist(), self._matches.by_agent(step.observations, rows), strict=True
        ):
            final[row] = observation
        # What the step has brought goes with the episode, so it is taken before the next begins.
        brought, fresh = self._brought(step), self._matches.reset_ended()
        infos = (
            self._standing(fresh) | brought | {"final_obs": final, "_final_obs": ended, "_final_info": ended}
        )
        infos["final_info"] = {"alive": step.alive & ended, "_alive": ended, "won": step.won, "_won": ended}
        infos["final_info"] |= {key: value for key, value in brought.items() if key.endswith("episode")}
        return fresh.observations, step.rewards, step.terminated, step.truncated, infos

    def state(self) -> Any:
        """A row for each match, of every seat's observation, the bots' too. With views, a spectator's for each."""
        return self._matches.states()

    def action_masks(self) -> Flags:
        """For each slot and action, whether no other action is safer."""
        return self._matches.action_masks()

    def render(self) -> tuple[Any, ...] | None:
        """A picture for each slot, which the slots of a match share."""
        pictures = map(self._matches.render, range(self.num_matches))
        return (
            tuple(picture for picture in pictures for _ in self.agents)
            if self.render_mode == "rgb_array"
            else None
        )

    def close_extras(self, **kwargs: Any) -> None:
        self._matches.close()

    def _infos(self, step: Step) -> dict[str, Any]:
        return self._standing(step) | self._brought(step)

    def _brought(self, step: Step) -> dict[str, Any]:
        infos: dict[str, Any] = {}
        if self._matches.gives_events:
            events = np.fromiter(self._matches.events(), object).repeat(len(self.agents))
            infos |= {"events": events, "_events": np.ones(self.num_envs, bool)}
        if self._matches.gives_stats and (ended := step.terminated | step.truncated).any():
            stats = {key: values * ended for key, values in self._matches.episodes().items()}
            infos |= {"episode": stats | {"_r": ended, "_l": ended}, "_episode": ended}
        return infos

    def _standing(self, step: Step) -> dict[str, Any]:
        everyone = np.ones(self.num_envs, bool)
        infos = {"alive": step.alive, "_alive": everyone, "won": step.won, "_won": everyone}
        if self._matches.gives_masks:
            return infos | {"action_mask": self.action_masks().view(np.int8), "_action_mask": everyone}
        return infos


vector_env = VectorEnv
