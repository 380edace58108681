import json
import pickle
from pathlib import Path

import numpy as np

import gry

CARDS = [0, 1, 0, 1, 1, 1, 0, 1, 0, 0, 0, 0]


def test_environments_that_the_first_release_pickled_play_on():
    single, turns, vector = pickle.loads((Path(__file__).parent / "release-1.pickle").read_bytes())

    fresh = gry.Env("checkers", opponent="scripted")
    _, info = fresh.reset(seed=1)
    *_, info = fresh.step(info["action_mask"].argmax())
    action = info["action_mask"].argmax()
    np.testing.assert_array_equal(single.step(action)[0], fresh.step(action)[0])

    turns.step(turns.observe(turns.agent_selection)["action_mask"].argmax())
    assert len(vector.reset(seed=1)[0]) == 2


def test_states_that_the_second_release_pickled_play_on():
    jumping, cards, single = pickle.loads((Path(__file__).parent / "release-2.pickle").read_bytes())

    assert jumping.is_mid_move() and jumping.child(jumping.legal_actions()[0]).fen() == "W:W:B1,26"
    assert cards.current_player().tolist() == [1, 1] and cards[1].history() == CARDS
    assert single.get_state().fen() == "B:W17,21,23:B9,10,16"


SERIALIZED = {
    1: (
        '{"format":1,"game":"checkers","version":1,"fen":"B:W14,22:B10,1","history":[124],"crc32":97316640}',
        '{"format":1,"game":"troniki","version":1,"fen":"","history":[0,1,0,1,1,1,0,1,0,0,0,0],'
        '"crc32":3123186018}',
    )
}


def test_serialized_states_of_every_format_are_read():
    assert json.loads(gry.State("checkers").serialize())["format"] in SERIALIZED
    for jumping, cards in SERIALIZED.values():
        state = gry.State.deserialize("checkers", jumping)
        assert state.is_mid_move() and state.fen() == "B:W14,22:B1,17"
        assert gry.State.deserialize("troniki", cards).history() == CARDS
