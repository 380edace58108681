import copy
import pickle

import gymnasium
import numpy as np
import pytest
from helpers import first_legal, uniform

import gry


def run(envs, steps):
    return [envs.step(envs.sample_actions()) for _ in range(steps)]


def comparable(value):
    """Turns arrays, those of objects too, into lists."""
    if isinstance(value, dict):
        return {key: comparable(item) for key, item in value.items()}
    if isinstance(value, np.ndarray) and value.dtype != object:
        return value.tolist()
    return [comparable(item) for item in value] if isinstance(value, list | tuple | np.ndarray) else value


@pytest.mark.parametrize(
    ("game", "opponent"),
    [
        ("checkers:max_steps=40", "scripted"),
        ("checkers", "alphabeta:depth=1"),
        ("checkers:max_steps=30", "mcts:sims=8"),
        ("troniki:players=3,max_steps=30", ["scripted", uniform]),
    ],
)
def test_each_row_plays_as_a_single_environment(game, opponent):
    envs = gry.VectorEnv(game, 3, opponent, seat="random")
    singles = [gry.Env(game, opponent, seat="random") for _ in range(3)]
    episodes = [0, 1, 2]
    observations, infos = envs.reset(seed=5)
    turns = [env.reset(seed=gry.episode_seed(5, row)) for row, env in enumerate(singles)]
    while min(episodes) < 6:
        assert observations in envs.observation_space
        np.testing.assert_equal(observations, [observation for observation, _ in turns])
        assert infos["seat"].tolist() == [info["seat"] for _, info in turns]
        actions = envs.sample_actions()
        observations, rewards, terminated, truncated, infos = envs.step(actions)
        for row, env in enumerate(singles):
            observation, *outcome, info = env.step(actions[row])
            assert outcome == [rewards[row], terminated[row], truncated[row]]
            turns[row] = observation, info
            if terminated[row] or truncated[row]:
                assert infos["_final_obs"][row]
                np.testing.assert_equal(infos["final_obs"][row], observation)
                assert infos["final_info"]["seat"][row] == info["seat"]
                episodes[row] += 3
                turns[row] = env.reset(seed=gry.episode_seed(5, episodes[row]))
            elif "final_obs" in infos:
                assert infos["final_obs"][row] is None


def test_all_seats_get_their_rewards_and_final_observations():
    envs, single = gry.VectorEnv("checkers", 1, None), gry.AECEnv("checkers")
    envs.reset(seed=2)
    single.reset(seed=gry.episode_seed(2, 0))
    infos = {}
    while "final_obs" not in infos:
        actions, actor = envs.sample_actions(), single.agent_selection
        _, rewards, _, _, infos = envs.step(actions)
        single.step(actions[0])
    assert rewards[0] == single.rewards[actor] != 0
    assert infos["rewards"][0].tolist() == list(single.rewards.values())
    np.testing.assert_equal(infos["final_obs"][0], single.observe(actor)["observation"])
    last = [single.observe(agent)["observation"] for agent in single.agents]
    np.testing.assert_equal(infos["final_info"]["observations"][0], last)


@pytest.mark.parametrize(
    ("game", "opponent"), [("checkers:max_steps=50", None), ("troniki:players=3,max_steps=40", "random")]
)
def test_next_step_resets_play_the_same_episodes_a_step_later(game, opponent):
    same, later = (gry.VectorEnv(game, 1, opponent, autoreset_mode=mode) for mode in ("SameStep", "NextStep"))
    same.reset(seed=1)
    later.reset(seed=1)
    for _ in range(200):
        actions = same.sample_actions()
        observations, *outcome, infos = same.step(actions)
        seen, *other_outcome, _ = later.step(actions)
        assert comparable(outcome) == comparable(other_outcome)
        if "final_obs" in infos:
            np.testing.assert_equal(seen[0], infos["final_obs"][0])
            later = later.clone()
            seen, *idle, idle_infos = later.step([0])
            assert not np.any(idle)
            assert not idle_infos["illegal_action"][0]
        np.testing.assert_equal(seen, observations)


@pytest.mark.parametrize("mode", ["SameStep", "NextStep"])
def test_make_vec_gives_the_native_one_and_wrappers_take_it(mode):
    envs = wrapped = gymnasium.make_vec("gry/checkers-v1", 8, autoreset_mode=mode)
    assert isinstance(envs, gry.VectorEnv)
    wrappers = gymnasium.wrappers.vector
    if mode == "NextStep":  # Gymnasium's observation wrappers take no other
        wrapped = wrappers.NormalizeObservation(envs)
    wrapped = wrappers.DictInfoToList(wrappers.RecordEpisodeStatistics(wrapped))
    wrapped.reset(seed=1)
    infos = [info for _ in range(100) for info in wrapped.step(envs.sample_actions())[4]]
    assert {info["episode"]["r"] for info in infos if "episode" in info} >= {-1, 1}


@pytest.mark.parametrize(
    "change",
    [
        lambda actions: actions[:-1],
        lambda actions: actions[:, None],
        lambda actions: actions[0],
        lambda actions: actions.astype(float),
        lambda actions: actions + 2**32,
        lambda actions: [*actions[:-1], [1, 2]],
        lambda actions: [*actions[:-1], 0],
        lambda actions: None,
    ],
)
def test_refused_actions_move_no_game(change):
    envs = gry.VectorEnv("checkers", 4, on_illegal="raise")
    envs.reset(seed=1)
    actions, untouched = envs.sample_actions(), envs.clone()
    with pytest.raises(gry.InputError):
        envs.step(change(actions))
    strided = np.repeat(actions.astype(">u2"), 2)[::2]
    assert comparable(envs.step(strided)) == comparable(untouched.step(actions))


def test_only_illegal_actions_are_replaced():
    envs = gry.VectorEnv("checkers", 3, on_illegal="random")
    envs.reset(seed=1)
    actions = envs.sample_actions() * [1, 0, 1]
    assert envs.step(actions)[4]["illegal_action"].tolist() == [False, True, False]
    assert actions[1] == 0


@pytest.mark.parametrize("opponent", [None, "random"])
def test_returned_arrays_are_overwritten_only_on_request(opponent):
    envs = gry.VectorEnv("checkers:max_steps=6", 4, opponent)
    returned = [envs.reset(seed=1), envs.action_masks(), envs.sample_actions(), run(envs, 7)]
    kept = copy.deepcopy(comparable(returned))
    run(envs, 9)
    envs.reset()
    assert comparable(returned) == kept

    reusing = gry.VectorEnv("checkers", 4, opponent, copy=False)
    assert reusing.reset()[0] is run(reusing, 1)[0][0]


@pytest.mark.parametrize(
    "part", [lambda a: a[1], lambda a: a[::2].T[3:], lambda a: a.view(np.int8), memoryview, np.from_dlpack]
)
def test_a_view_alone_keeps_an_array_from_being_reused(part):
    envs = gry.VectorEnv("checkers", 4)
    envs.reset(seed=1)
    views, copies = [], []
    for _ in range(5):
        for view in part(run(envs, 1)[0][0]), part(envs.action_masks()):
            views.append(view)
            copies.append(np.array(view))
        run(envs, 1)
    np.testing.assert_equal([np.asarray(view) for view in views], copies)


@pytest.mark.parametrize("opponent", [None, "random", first_legal])
def test_a_clone_goes_on_alike_and_alone(opponent):
    envs = gry.VectorEnv("krol", 4, opponent)
    envs.reset(seed=1)
    run(envs, 5)
    twin = envs.clone()
    np.testing.assert_equal(twin.action_masks(), envs.action_masks())
    expected = run(envs, 60)
    envs.close()
    assert comparable(run(twin, 60)) == comparable(expected)


def test_a_pickle_keeps_the_settings_and_asks_for_a_reset():
    envs = gry.VectorEnv("troniki", 4, "scripted", render_mode="ansi")
    start = envs.reset(seed=1)
    twin = pickle.loads(pickle.dumps(envs))
    with pytest.raises(gry.ResetNeededError):
        twin.step(envs.sample_actions())
    assert comparable(twin.reset(seed=1)) == comparable(start)
    assert twin.render() == envs.render()
    assert len(set(envs.render())) == 4
