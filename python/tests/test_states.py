"""gry.State and gry.States."""

import copy
import json
import pickle
import random
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest
from helpers import GAMES, ROOT

import gry


def play(state, moves, seed=0):
    rng = random.Random(seed)
    while moves and not state.is_terminal():
        state.apply_action(rng.choice(state.legal_actions()))
        moves -= 1
    return state


def facts(state):
    views = [state.observation_tensor(seat).tobytes() for seat in range(state.num_players())]
    numbers = state.current_player(), state.returns(), state.rewards(), state.is_truncated()
    return views, numbers, state.legal_actions(), state.chance_outcomes(), state.history(), str(state)


@pytest.mark.parametrize("game", GAMES)
def test_every_kind_of_copy_is_equal_and_independent(game):
    state = play(gry.State(game), 14)
    before = facts(state)
    copies = [state.clone(), copy.copy(state), copy.deepcopy(state), pickle.loads(pickle.dumps(state))]
    copies += [gry.State.deserialize(game, state.serialize()), gry.States([state])[0]]
    copies += pickle.loads(pickle.dumps(gry.States([state])))
    assert [facts(each) for each in copies] == [before] * 7
    ends = [facts(play(each, 100)) for each in copies]
    assert facts(state) == before
    assert ends == [facts(play(state, 100))] * 7


@pytest.mark.parametrize("game", GAMES)
def test_a_batch_plays_as_its_single_states_do(game):
    singles = [gry.State(game) for _ in range(4)]
    states = gry.States(singles)
    for step in range(60):
        moving = ~states.is_terminal() & (np.arange(4) != step % 5)
        actions = states.sample_actions(seed=1)
        states.apply_action(actions, where=moving)
        singles = [s.child(a) if go else s for s, a, go in zip(singles, actions, moving, strict=True)]
        names = ["current_player", "is_terminal", "is_truncated", "is_chance_node", "move_number"]
        for name in [*names, "legal_actions_mask", "returns", "rewards"]:
            assert np.array_equal(getattr(states, name)(), [getattr(s, name)() for s in singles]), name
        assert np.array_equal(states.observation_tensor(0), [s.observation_tensor(0) for s in singles])
        for row, state in zip(states.observation_tensor(), singles, strict=True):
            assert (
                np.array_equal(row, state.observation_tensor()) if state.is_player_node() else not row.any()
            )


@pytest.mark.parametrize("action", [0, -1, 2**32, 2**70, None, 1.0, "9-13"])
def test_an_illegal_action_raises_and_changes_nothing(action):
    state = gry.State("checkers")
    before = facts(state)
    if action == 2**32:
        action += state.legal_actions()[0]
    for attempt in (state.apply_action, state.child, state.action_to_string):
        with pytest.raises(gry.IllegalActionError if type(action) is int else gry.InputError):
            attempt(action)
    states = gry.States([state] * 2)
    with pytest.raises(gry.InputError):
        states.apply_action([state.legal_actions()[0], action])
    assert [facts(each) for each in (state, *states)] == [before] * 3


def test_max_steps_ends_a_state_as_truncated():
    state = play(gry.State("checkers:max_steps=5"), 100)
    assert (state.move_number(), state.current_player()) == (5, gry.State.TERMINAL)
    assert state.is_truncated() and state.legal_actions() == [] and not state.legal_actions_mask().any()
    with pytest.raises(gry.IllegalActionError, match="the game is over"):
        state.apply_action(0)


def test_a_fen_is_read_and_written():
    state = gry.State("checkers", "W:W27:B15,24")
    assert (state.fen(), state.current_player()) == ("W:W27:B15,24", 0)
    state = gry.State("checkers", "W:W27:B16,24")
    state.apply_action(state.legal_actions()[0])
    assert state.is_mid_move() and state.current_player() == 0
    state = pickle.loads(pickle.dumps(state))
    state.apply_action(state.string_to_action(state.action_to_string(0, state.legal_actions()[0])))
    assert (state.fen(), state.returns(), state.is_truncated()) == ("B:W11:B", [1, -1], False)
    for attempt in (
        lambda: gry.State("checkers", "W:W99:B1"),
        lambda: gry.State("checkers", ""),
        lambda: gry.State("krol", "W:W27:B1"),
        gry.State("krol").fen,
    ):
        with pytest.raises(gry.InputError, match="FEN"):
            attempt()


def test_indexing_and_assigning_copy_as_numpy_chooses():
    states = gry.States(play(gry.State("checkers"), moves) for moves in range(5))
    for index in (slice(None, None, -2), [4, 4, -5], np.arange(5) > 2, []):
        assert states[index].move_number().tolist() == np.arange(5)[index].tolist()
    play(states[1], 3)
    states[::-1] = states
    states[0] = states[-2]
    states[[2, 3]] = gry.State("checkers")
    assert states.move_number().tolist() == [1, 3, 0, 0, 0]
    for index in (5, [-6], [True], 1.5, [[0]], None):
        with pytest.raises(IndexError):
            states[index]
    with pytest.raises(gry.InputError, match="cannot hold a state of"):
        states[0] = gry.State("krol")
    with pytest.raises(gry.InputError, match="2 states cannot fill 5"):
        states[:] = states[:2]


def test_chance_is_drawn_by_its_probabilities_from_the_seed():
    start = gry.State("krol")
    while not start.is_chance_node():
        play(start, 1)
    states = gry.States([start] * 4000)
    drawn = states.sample_actions(seed=1)
    for outcome, probability in start.chance_outcomes():
        assert np.mean(drawn == outcome) == pytest.approx(probability, abs=0.03)
    states.draw_chance(seed=1)
    assert not states.is_chance_node().any()
    assert [state.history()[start.move_number()] for state in states[:50]] == drawn[:50].tolist()
    start.draw_chance(seed=1)
    assert facts(start) == facts(states[0])


def test_resampling_changes_only_what_the_seat_has_not_seen():
    state = gry.State("troniki:players=4")
    state.draw_chance(seed=1)
    play(state, 1)
    twins = gry.States([state] * 20).resample_from_infostate(1, seed=2**64 - 1)
    assert (twins.observation_tensor(1) == state.observation_tensor(1)).all()
    assert (twins.observation_tensor(0) != state.observation_tensor(0)).any()
    for twin in twins:
        assert twin.history() == state.history()
        assert facts(pickle.loads(pickle.dumps(play(twin, 5)))) == facts(twin)


def test_a_state_of_earlier_rules_is_read_under_them():
    old = gry.load(ROOT / "cmd/gry/testdata/rules-1/fixed").game
    state = gry.State.deserialize("italian", play(gry.State(old), 4).serialize())
    assert (state.game.name, state.game.version) == ("italian", 1)
    assert gry.info("italian").version == 2


def test_a_bad_serialized_state_is_refused():
    text = play(gry.State("checkers"), 4).serialize()
    for game, bad, message in [
        ("checkers", text[:-3], "no text of"),
        ("checkers", "[1]", "no text of"),
        ("checkers", json.dumps({**json.loads(text), "history": []}), "damaged"),
        ("checkers", json.dumps({**json.loads(text), "format": 2}), "format 2"),
        ("krol", text, "is of checkers"),
    ]:
        with pytest.raises(gry.InputError, match=message):
            gry.State.deserialize(game, bad)


def test_freed_states_are_reused_across_games_and_threads():
    def work(game):
        start = gry.State(game)
        [start.clone() for _ in range(6000)]
        return facts(play(start.clone(), 50))

    games = ["checkers", "krol", "troniki", "international"]
    kept = play(gry.State("checkers"), 9)
    before = facts(kept)
    [kept.clone() for _ in range(40_000)]
    with ThreadPoolExecutor(4) as pool:
        assert list(pool.map(work, games)) == [work(game) for game in games]
    assert facts(kept) == before
