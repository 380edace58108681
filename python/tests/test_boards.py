import pickle

import numpy as np
import pytest

import gry


@pytest.mark.parametrize("name", ["checkers", "international", "turkish:rules=random"])
def test_the_board_has_each_plane_in_order(name):
    game = gry.info(name)
    observations = np.random.default_rng(1).integers(256, size=(2, 3, game.observation_size), dtype=np.uint8)
    squares = game.board_shape[1:]
    channels = [
        plane[:, :, None]
        if plane.ndim == 4
        else np.broadcast_to(plane[..., None, None], (*plane.shape, *squares))
        for plane in game.split(observations).values()
    ]
    boards = game.to_board(observations)
    np.testing.assert_array_equal(boards, np.concatenate(channels, axis=2), strict=True)
    np.testing.assert_array_equal(boards, observations[..., game.board_index])
    assert boards.flags.c_contiguous
    with pytest.raises(gry.InputError, match="has the shape"):
        game.to_board(observations[..., 1:])


def test_the_mirror_moves_each_actions_squares():
    game = gry.info("warcaby:lines=both")
    squares, (_, mirror) = game.action_squares, game.symmetries
    mirrored = np.where(squares < 0, -1, squares // 8 * 8 + 7 - squares % 8)
    np.testing.assert_array_equal(squares[mirror.action], mirrored)


def test_a_game_without_a_board_says_so():
    game = gry.info("troniki")
    assert not game.has_board
    with pytest.raises(gry.InputError, match="troniki has no board"):
        game.to_board(np.zeros(game.observation_size))
    np.testing.assert_array_equal(game.action_squares, np.full((game.actions, 2), -1))
    (identity,) = game.symmetries
    np.testing.assert_array_equal(identity.action, np.arange(game.actions))


def test_geometry_is_the_callers_to_change_and_stays_out_of_pickles():
    game = gry.info("checkers")
    before = pickle.dumps(game)
    game.board_index[:] = game.action_squares[:] = game.symmetries[0].action[:] = 0
    assert game.board_index.any() and game.action_squares.any() and game.symmetries[0].action.any()
    assert pickle.dumps(game) == before
    assert pickle.loads(before).board_shape == (15, 8, 8)
