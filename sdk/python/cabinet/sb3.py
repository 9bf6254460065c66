"""Stable-Baselines3's `VecEnv`. Only this module needs that library."""

import time
from collections.abc import Sequence
from typing import Any

import numpy as np
from gymnasium.vector import AutoresetMode
from numpy.typing import NDArray
from stable_baselines3.common.vec_env.base_vec_env import VecEnv, VecEnvIndices, VecEnvObs, VecEnvStepReturn

from cabinet.vector import VectorEnv


class SB3VecEnv(VecEnv):
    """Has one policy steer every slot of a `vector_env`. The dead see zeros until their match's episode ends."""

    def __init__(self, envs: VectorEnv) -> None:
        if not isinstance(envs, VectorEnv):
            raise TypeError("SB3VecEnv takes a vector_env; Stable-Baselines3 takes a gym_env as it is")
        self.envs = envs
        envs.autoreset_mode = envs.metadata["autoreset_mode"] = AutoresetMode.SAME_STEP
        super().__init__(envs.num_envs, envs.single_observation_space, envs.single_action_space)
        self.metadata = {**self.metadata, "render_fps": envs.metadata["render_fps"]}
        self._returns, self._lengths = np.zeros(envs.num_envs), np.zeros(envs.num_envs, int)
        self._started = time.time()

    def reset(self) -> VecEnvObs:
        if any(options != self._options[0] for options in self._options):
            raise ValueError("all slots share their options, so give set_options one dict")
        observations: VecEnvObs = self.envs.reset(seed=self._seeds[0], options=self._options[0])[0]
        self._reset_seeds()
        self._reset_options()
        self._returns[:], self._lengths[:] = 0, 0
        return observations

    def step_async(self, actions: NDArray[Any]) -> None:
        self._actions = actions

    def step_wait(self) -> VecEnvStepReturn:
        observations, rewards, terminated, truncated, common = self.envs.step(self._actions)
        self._returns += rewards
        self._lengths += 1
        ended = terminated | truncated
        infos: list[dict[str, Any]] = [{"alive": alive, "won": False} for alive in common["alive"].tolist()]
        for key in common.keys() & {"events", "action_mask"}:
            for info, value in zip(infos, common[key], strict=True):
                info[key] = value
        for slot in np.flatnonzero(ended):
            alive, won = (bool(common["final_info"][key][slot]) for key in ("alive", "won"))
            infos[slot] |= {
                "alive": alive,
                "won": won,
                "terminal_observation": common["final_obs"][slot],
                "TimeLimit.truncated": bool(truncated[slot]),
                "is_success": won,
                "episode": {
                    "r": self._returns[slot],
                    "l": self._lengths[slot],
                    "t": time.time() - self._started,
                },
            }
        self._returns[ended], self._lengths[ended] = 0, 0
        return observations, rewards.astype(np.float32), ended, infos

    def close(self) -> None:
        self.envs.close()

    def get_images(self) -> Sequence[NDArray[Any] | None]:
        return self.envs.render() or [None] * self.num_envs

    def get_attr(self, attr_name: str, indices: VecEnvIndices = None) -> list[Any]:
        return [getattr(self.envs, attr_name) for _ in self._get_indices(indices)]

    def set_attr(self, attr_name: str, value: Any, indices: VecEnvIndices = None) -> None:
        setattr(self.envs, attr_name, value)

    def env_method(
        self, method_name: str, *args: Any, indices: VecEnvIndices = None, **kwargs: Any
    ) -> list[Any]:
        """For a method that has a result for each slot, such as `action_masks`."""
        results = getattr(self.envs, method_name)(*args, **kwargs)
        return [results[slot] for slot in self._get_indices(indices)]

    def env_is_wrapped(self, wrapper_class: type, indices: VecEnvIndices = None) -> list[bool]:
        return [False for _ in self._get_indices(indices)]
