"""The checks that Gymnasium and PettingZoo ship."""

import gymnasium
import pytest
from gymnasium.utils.env_checker import check_env
from helpers import GAMES
from pettingzoo.test import api_test, parallel_api_test, parallel_seed_test, seed_test

import gry

EARLIER = ["gry/italian-v1", "gry/pool-v1"]
IDS = [name for name in gymnasium.registry if name.startswith("gry/") and name not in EARLIER]

# Some of the checks sample actions without the mask. Any other warning is a failure.
pytestmark = pytest.mark.filterwarnings(
    "error",
    "ignore:an illegal action",
    "ignore:Observation (space for each|is not a NumPy)",  # older PettingZoo says this of every dict
)


def test_every_preset_has_an_id():
    assert [gymnasium.spec(name).kwargs["game"] for name in IDS] == gry.games()
    assert {"gry/checkers-v1", "gry/troniki-v1", "gry/krol-2-v1", "gry/skarbunek-v1"} <= set(IDS)


def test_the_id_of_corrected_rules_keeps_playing_them():
    with pytest.warns(DeprecationWarning, match="out of date"):
        old = gymnasium.make("gry/italian-v1").unwrapped
    assert "3 times" in " ".join(old.game.rules)
    assert "4 times" in " ".join(gymnasium.make("gry/italian-v2").unwrapped.game.rules)


@pytest.mark.parametrize("name", IDS)
def test_check_env_on_every_preset(name):
    check_env(gymnasium.make(name).unwrapped)


@pytest.mark.parametrize("game", GAMES)
def test_check_env_in_any_seat(game):
    check_env(gymnasium.make("gry/checkers-v1", game=game, opponent="scripted", seat="random").unwrapped)


@pytest.mark.filterwarnings("ignore:Action mask numpy array is all zeros")
@pytest.mark.filterwarnings("ignore:Observation numpy array is all zeros")
@pytest.mark.parametrize("game", sorted({*gry.games(), *GAMES}))
def test_api_and_seed_tests(game):
    api_test(gry.AECEnv(game, on_illegal="raise"), num_cycles=100)
    seed_test(lambda: gry.AECEnv(game, on_illegal="raise"), num_cycles=30)


@pytest.mark.parametrize("game", [*(f"troniki:players={n}" for n in range(2, 7)), "troniki:max_steps=5"])
def test_parallel_tests(game):
    parallel_api_test(gry.ParallelEnv(game, on_illegal="raise"))
    parallel_seed_test(lambda: gry.ParallelEnv(game))
