"""gry.train, gry.solve and gry.analyze."""

from pathlib import Path

import numpy as np
import pytest
from helpers import uniform

import gry

SMALL = {
    "network": {"hidden": [16]},
    "ppo": {"games": 16, "horizon": 16, "minibatch": 64},
    "evaluation": {"snapshots": 2, "games": 4, "final_games": 4, "sample_games": 2, "exact_states": 0},
}


def has_keys(result, kind):
    return kind.__required_keys__ <= set(result) <= kind.__required_keys__ | kind.__optional_keys__


def outcome(run):
    return run["episodes"], [{**pair, "a": None} for pair in run["baselines"]]


def test_keywords_override_a_config_and_a_file_repeats_it(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    seen, config = [], {**SMALL, "ppo.clip": np.float32(0.25), "seed": 5, "max_grad_norm": 2}
    run = gry.train("troniki", steps=1000, seed=2**60 + 1, config=config, progress=seen.append)
    assert has_keys(run, gry.Training) and has_keys(seen[-1], gry.TrainingProgress)
    assert (run["out"], seen[-1]["done"]) == ("runs/troniki", 1)
    saved = Path(run["out"], "config.toml")
    for line in ("clip = 0.25", f"seed = {2**60 + 1}", "max_grad_norm = 2.0", "hidden = [16]"):
        assert line in saved.read_text(encoding="utf-8").splitlines()
    again = gry.train("troniki", config=saved)
    assert (again["out"], outcome(again)) == ("runs/troniki-2", outcome(run))
    with pytest.warns(UserWarning, match=r"ppo\.\w+ has no effect on the algorithm clone"):
        cloned = gry.train("troniki", "clone", data=gry.load(run["out"]), steps=10, config=SMALL)
    assert cloned["steps"] >= 10


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"config": {"ppo": {"clp": 1}}}, "ppo.clip"),
        ({"config": {"ppo.epochs": "four"}}, "ppo.epochs"),
        ({"config": {"seed": None}}, "has no value"),
        ({"seconds": 1, "steps": 5}, "not both"),
        ({"seconds": 0}, "above 0"),
        ({"algo": "dqn"}, "unknown algorithm"),
        ({"opponents": {"Scripted": uniform}}, "name of one of gry's agents"),
        ({"resume": True}, "runs/troniki"),
    ],
)
def test_bad_settings_leave_nothing(options, message, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    with pytest.raises(gry.InputError, match=message):
        gry.train("troniki", **options)
    assert not list(tmp_path.iterdir())


def test_an_exception_in_progress_leaves_a_run_that_resumes(tmp_path):
    def interrupt(_):
        raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt):
        gry.train("troniki", seconds=600, out=tmp_path, config=SMALL, progress=interrupt)
    assert gry.train("troniki", seconds=0.3, out=tmp_path, resume=True)["done"] == 1


def test_a_run_that_an_opponent_broke_off_resumes_exactly(tmp_path):
    calls = iter(range(30))

    def failing(observations, masks):
        if next(calls, None) is None:
            raise ZeroDivisionError
        return uniform(observations, masks)

    def train(name, policy, **options):
        opponents = {"mine": policy}
        return gry.train("troniki", steps=3000, out=tmp_path / name, opponents=opponents, **options)

    with pytest.raises(ZeroDivisionError):
        train("broken", failing, config=SMALL)
    resumed, whole = train("broken", uniform, resume=True), train("whole", uniform, config=SMALL)
    assert resumed["baselines"][-1]["b"] == "mine"
    assert outcome(resumed) == outcome(whole)


def test_solve(tmp_path):
    alone = gry.solve("krol:players=1")
    assert has_keys(alone, gry.Solution) and alone["exploitability"] is None
    measured = gry.solve("krol:players=1", uniform, strategy=tmp_path / "best.jsonl")
    assert has_keys(measured, gry.Solution) and has_keys(measured["strategy"], gry.Strategy)
    assert measured["exploitability"] == gry.exploitability("krol:players=1", uniform)["exploitability"]
    with pytest.raises(gry.InputError, match="best.jsonl"):
        gry.solve("krol:players=1", strategy=tmp_path / "best.jsonl")


def test_analyze(tmp_path):
    result = gry.analyze("checkers", "W:W22:B18", agent="engine:depth=2")
    assert has_keys(result, gry.Analysis) and has_keys(result["moves"][0], gry.AnalyzedMove)
    assert (result["moves"][0]["move"], result["moves"][0]["result"]) == ("22x15", "win")
    moves = gry.analyze("krol:players=1", agent=uniform)["moves"]
    assert [move["probability"] for move in moves] == pytest.approx([1 / len(moves)] * len(moves), abs=1e-6)

    dataset = gry.load(gry.selfplay("checkers", "random", 2, out=tmp_path)["out"])
    moves = gry.analyze(dataset, episode=1, step=1, agent="engine:depth=2")["moves"]
    played = [move["actions"] for move in moves if move.get("played")]
    assert played == [[dataset.episodes[1]["steps"]["action"][1]]]
    for options in ({"fen": "nonsense"}, {"step": 1}, {"tablebase": tmp_path / "none"}):
        with pytest.raises(gry.InputError):
            gry.analyze("checkers", **options)


def test_a_policy_is_exploited_and_joins_a_population(tmp_path):
    game, config = "troniki:max_steps=200", {"network": SMALL["network"], "ppo": SMALL["ppo"]}
    found = gry.exploit(game, uniform, steps=500, games=40, config=config)
    assert has_keys(found, gry.BestResponse) and found["games"] == 40
    assert found["low"] < found["gain"] < found["high"]

    league, mine = tmp_path / "league", {"mine": uniform}
    with pytest.warns(UserWarning, match="its Nash mix cannot play from its file"):
        gry.psro(game, mine, 1, out=league, steps=500, games=10, config=config)
        grown = gry.psro(game, mine, 2, out=league)
    assert has_keys(grown, gry.Population) and len(grown["responses"]) == 2
    with pytest.raises(gry.InputError, match='cannot grow without "mine"'):
        gry.psro(game, responses=3, out=league)

    with pytest.warns(UserWarning, match='"mine" is left out'):
        run = gry.train(game, league=league, pfsp=2, steps=1, config=SMALL, out=tmp_path / "pool")
    assert has_keys(run, gry.Training) and len(run["opponents"]) == 3
    run = gry.train(
        game, opponents=["random", uniform], weights=(3, 1), steps=1, config=SMALL, out=tmp_path / "weights"
    )
    assert [opponent["weight"] for opponent in run["opponents"]] == [0.75, 0.25]


def test_an_exploited_policy_may_have_any_name(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    game, config = "troniki:max_steps=200", {"network": SMALL["network"], "ppo": SMALL["ppo"]}

    def net(observations, masks):
        return uniform(observations, masks)

    assert gry.exploit(game, net, steps=1, games=2, config=config, out="uniform")["agent"] == "python net"
    gry.exploit(game, uniform, steps=1, games=2, config=config, out="second")
    assert "init = ''" in Path("second/config.toml").read_text(encoding="utf-8").splitlines()
