"""A seed gives the episode that Go's own environment gives, through every Python environment."""

import base64
import json
import subprocess

import numpy as np
import pytest
from helpers import GAMES, ROOT

import gry

RUN_SEED = 7  # as in reference/main.go


@pytest.fixture(scope="module")
def reference():
    command = ["go", "run", "./python/tests/reference", *GAMES]
    return json.loads(subprocess.run(command, cwd=ROOT, stdout=subprocess.PIPE, check=True).stdout)


def assert_turn(step, observation, mask):
    assert observation.tobytes() == base64.b64decode(step["observation"])
    assert np.flatnonzero(mask).tolist() == step["legal"]


@pytest.mark.parametrize("game", GAMES)
def test_env(reference, game):
    env = gry.Env(game, "random", on_illegal="raise")
    for number, episode in enumerate(reference[game]):
        assert gry.episode_seed(RUN_SEED, number) == episode["seed"]
        steps = [step for step in episode["steps"] if step["seat"] == 0]
        observation, _ = env.reset(seed=episode["seed"])
        assert (env.episode_seed == episode["seed"]) == bool(steps)
        total = 0
        for step in steps:
            assert_turn(step, observation, env.action_masks())
            observation, reward, terminated, truncated, _ = env.step(step["action"])
            total += reward
        if steps:
            assert (terminated, truncated) == (not episode["truncated"], episode["truncated"])
            assert total == pytest.approx(episode["returns"][0])


@pytest.mark.parametrize("game", GAMES)
def test_turns(reference, game):
    env = gry.AECEnv(game, on_illegal="raise")
    for episode in reference[game]:
        env.reset(seed=episode["seed"])
        steps, totals = iter(episode["steps"]), dict.fromkeys(env.agents, 0)
        for agent in env.agent_iter():
            seen, reward, terminated, truncated, _ = env.last()
            totals[agent] += reward
            if terminated or truncated:
                assert truncated == episode["truncated"]
                env.step(None)
                continue
            step = next(steps)
            assert agent == f"player_{step['seat']}"
            assert_turn(step, seen["observation"], seen["action_mask"])
            env.step(step["action"])
        assert next(steps, None) is None
        assert list(totals.values()) == pytest.approx(episode["returns"])


@pytest.mark.parametrize("game", ["troniki", "troniki:players=4"])
def test_rounds(reference, game):
    env = gry.ParallelEnv(game, on_illegal="raise")
    for episode in reference[game]:
        seen, _ = env.reset(seed=episode["seed"])
        steps, totals = iter(episode["steps"]), dict.fromkeys(env.agents, 0)
        while env.agents:
            actions = {}
            for agent, step in zip(env.agents, steps, strict=False):
                assert agent == f"player_{step['seat']}"
                assert_turn(step, seen[agent]["observation"], seen[agent]["action_mask"])
                actions[agent] = step["action"]
            seen, rewards, *_ = env.step(actions)
            for agent, reward in rewards.items():
                totals[agent] += reward
        assert next(steps, None) is None
        assert list(totals.values()) == pytest.approx(episode["returns"])


@pytest.mark.parametrize("opponent", [None, "random"])
@pytest.mark.parametrize("game", GAMES)
def test_vector(reference, game, opponent):
    episodes = reference[game]
    envs = gry.VectorEnv(game, len(episodes), opponent, on_illegal="raise")
    for row, episode in enumerate(episodes):
        steps = [step for step in episode["steps"] if opponent is None or step["seat"] == 0]
        observations, infos = envs.reset(seed=RUN_SEED)
        total = 0
        for step in steps:
            assert infos["seat"][row] == step["seat"]
            assert_turn(step, observations[row], infos["action_mask"][row])
            actions = envs.sample_actions()
            actions[row] = step["action"]
            observations, rewards, terminated, truncated, infos = envs.step(actions)
            total += rewards[row] if opponent else infos["rewards"][row].astype(float)
        if steps:
            assert (terminated[row], truncated[row]) == (not episode["truncated"], episode["truncated"])
            assert total == pytest.approx(episode["returns"][0] if opponent else episode["returns"], abs=1e-3)


def test_later_resets_go_on_through_the_run(reference):
    env = gry.AECEnv("troniki")
    env.reset(seed=RUN_SEED)
    for episode in reference["troniki"][1:]:
        env.reset()
        assert env.episode_seed == episode["seed"]
