"""These need sb3-contrib, and so PyTorch, which bench/requirements.txt installs."""

import runpy

import numpy as np
import pytest
from helpers import ROOT

import gry

pytest.importorskip("sb3_contrib")


def test_the_example_learns():
    updates = runpy.run_path(str(ROOT / "python/examples/maskable_ppo.py"))["train"]()
    for _ in range(10):
        policy = next(updates)
    assert gry.league("checkers", [policy, "random"], games=400)["pairs"][0]["score_low"] > 0.5


def test_an_id_runs_in_subprocesses():
    from sb3_contrib.common.maskable.utils import get_action_masks
    from stable_baselines3.common.env_util import make_vec_env
    from stable_baselines3.common.vec_env import SubprocVecEnv

    envs = make_vec_env(
        "gry:gry/checkers-v1", 2, env_kwargs={"on_illegal": "raise"}, vec_env_cls=SubprocVecEnv
    )
    before = envs.reset()
    after, *_ = envs.step(get_action_masks(envs).argmax(axis=1))
    envs.close()
    assert after.shape == before.shape and not np.array_equal(after, before)
