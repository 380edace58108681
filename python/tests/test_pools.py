import pickle
import shutil

import numpy as np
import pytest
from helpers import ROOT, first_legal

import gry

NAMES = {"checkers", "russian", "warcaby:king=short"}


@pytest.fixture
def pool(tmp_path):
    """A game whose file is gone."""
    path = tmp_path / "pool.toml"
    path.write_text(f"rules = {sorted(NAMES)}")
    game = gry.info(f"warcaby:rules={path},max_steps=6")
    path.unlink()
    return game


def test_each_info_names_the_rules_of_its_episode(pool):
    env, turns, seen = pickle.loads(pickle.dumps(gry.Env(pool))), gry.AECEnv(pool), set()
    for seed in range(20):
        rules = env.reset(seed=seed)[1]["rules"]
        assert rules == env.get_state().drawn_rules()
        assert env.clone().step(env.action_masks().argmax())[4]["rules"] == rules
        turns.reset(seed=seed)
        turns.step(turns.last()[0]["action_mask"].argmax())
        assert [info["rules"] for info in turns.infos.values()] == [rules, rules]
        seen.add(rules)
    assert seen == NAMES
    assert gry.State(pool).drawn_rules() == ""


@pytest.mark.parametrize("mode", ["SameStep", "NextStep"])
def test_a_vector_names_the_rules_that_each_row_shows(pool, mode):
    envs = gry.VectorEnv(pool, 8, seat="random", autoreset_mode=mode, on_illegal="random")
    names, endings = {}, 0

    def check(observations, rules):
        for numbers, name in zip(pool.split(observations)["rule_numbers"], rules, strict=True):
            assert names.setdefault(numbers.tobytes(), name) == name

    observations, infos = envs.reset(seed=1)
    assert list(infos["rules"]) == envs.get_states().drawn_rules()
    for step in range(30):
        check(observations, infos["rules"])
        if step == 10:
            envs = envs.select([7, 6, 5, 4, 3, 2, 1, 0])
        where = np.arange(8) != step % 8
        observations, _, _, ended, infos = envs.step(envs.sample_actions(), where=where)
        if ended.any():
            last = np.stack(infos["final_obs"][ended]) if mode == "SameStep" else observations[ended]
            check(last, infos["final_info"]["rules"][ended])
            endings += ended.sum()
    assert set(names.values()) == NAMES and endings > 20


def test_fixed_rules_add_nothing_to_info():
    assert "rules" not in gry.Env("checkers").reset(seed=1)[1]
    assert "rules" not in gry.VectorEnv("troniki", 2).reset(seed=1)[1]
    assert gry.State("checkers").drawn_rules() == ""


def test_rule_options_take_one_rule_set():
    assert gry.rule_options("English")["quiet_limit"] == "80"
    for name, cause in {
        "troniki": "not a rule set of draughts",
        "thai:rules=random": "draws its rules",
    }.items():
        with pytest.raises(gry.InputError, match=cause):
            gry.rule_options(name)


def test_loaded_episodes_spell_their_rules(pool, tmp_path):
    gry.selfplay(pool, "random", episodes=12, out=tmp_path / "games")
    kings = {e["rules"]: e["rule_options"]["king"] for e in gry.load(tmp_path / "games").episodes}
    assert kings == {"checkers": "short", "russian": "flying", "warcaby:king=short": "short"}


def test_work_of_earlier_rules_goes_on_and_is_spelt_under_them(tmp_path):
    shutil.copytree(ROOT / "cmd/gry/testdata/rules-1", tmp_path, dirs_exist_ok=True)
    first = gry.load(tmp_path / "drawn-warcaby").episodes[0]
    assert (first["rules"], first["rule_options"]["repetition"]) == ("italian:back_move=true", "3")
    with pytest.warns(UserWarning, match="was begun under version 1"):
        agent = "alphabeta:depth=2,epsilon=0.02"
        recorded = gry.selfplay("italian", agent, episodes=8, out=tmp_path / "fixed", resume=True)
    assert recorded["steps"] == 1111  # as the release played them
    with pytest.warns(UserWarning, match="was begun under version 1"):
        gry.league("italian", [first_legal], out=tmp_path / "league")
    assert gry.load(tmp_path / "league/games").game.version == 1


def test_a_name_resumes_what_it_meant_before_a_correction(tmp_path):
    earlier = gry.selfplay("pool:endgame=none,repetition=0,quiet_limit=0", "random", 1, out=tmp_path)
    with pytest.warns(UserWarning, match="was begun under version 1"):
        resumed = gry.selfplay("pool:endgame=none,repetition=0", "random", 2, out=tmp_path, resume=True)
    assert resumed["game"] == earlier["game"] == "warcaby:back_capture=yes"
