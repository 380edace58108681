import pickle
from pathlib import Path

import numpy as np

import gry


def test_environments_that_the_first_release_pickled_play_on():
    single, turns, vector = pickle.loads((Path(__file__).parent / "release-1.pickle").read_bytes())

    fresh = gry.Env("checkers", opponent="scripted")
    _, info = fresh.reset(seed=1)
    *_, info = fresh.step(info["action_mask"].argmax())
    action = info["action_mask"].argmax()
    np.testing.assert_array_equal(single.step(action)[0], fresh.step(action)[0])

    turns.step(turns.observe(turns.agent_selection)["action_mask"].argmax())
    assert len(vector.reset(seed=1)[0]) == 2
