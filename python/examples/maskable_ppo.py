"""Trains sb3-contrib's MaskablePPO on checkers until it beats random play.

It needs `pip install ./python sb3-contrib`.
"""

from collections.abc import Iterator

import gymnasium
import numpy as np
import torch
from numpy.typing import ArrayLike, NDArray
from sb3_contrib import MaskablePPO
from stable_baselines3.common.env_util import make_vec_env
from stable_baselines3.common.logger import Logger

import gry

TARGET = 0.90
ENVS, ROLLOUT = 32, 64


def make_env() -> gymnasium.Env[NDArray[np.uint8], int]:
    env = gymnasium.make("gry/checkers-v1", opponent="random", seat="random", on_illegal="raise")
    # A few bytes go up to 255, and the network wants 0 to 1.
    floats = gymnasium.wrappers.DtypeObservation(env, np.float32)
    return gymnasium.wrappers.RescaleObservation(floats, np.float32(0), np.float32(1))


def train(seed: int = 0) -> Iterator[gry.Policy]:
    """Yields the greedy policy after each update, without end."""
    torch.distributions.Distribution.set_default_validate_args(False)  # slow, and too strict for float32
    model = MaskablePPO(
        "MlpPolicy",
        make_vec_env(make_env, ENVS, seed),
        n_steps=ROLLOUT,
        batch_size=256,
        n_epochs=4,
        learning_rate=1e-3,
        seed=seed,
        device="cpu",
    )
    model.set_logger(Logger(None, []))  # or each learn() leaves a folder among the temporary files
    high = np.concatenate([np.full(plane.size, plane.max) for plane in gry.info("checkers").planes])

    def policy(observations: NDArray[np.uint8], masks: NDArray[np.bool_]) -> ArrayLike:
        actions, _ = model.predict(observations / high, action_masks=masks, deterministic=True)
        return np.array(np.arange(masks.shape[1]) == actions[:, None])

    while True:
        model.learn(ENVS * ROLLOUT, reset_num_timesteps=False)
        yield policy


def main() -> None:
    for update, policy in enumerate(train(), 1):
        score = gry.league("checkers", [policy, "random"], games=400, seed=update)["pairs"][0]["score"]
        print(f"{update * ENVS * ROLLOUT:7,} steps: {score:.3f} against random", flush=True)
        if score >= TARGET:
            break


if __name__ == "__main__":
    main()
