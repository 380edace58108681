from helpers import manual_examples

import gry


def test_the_manuals_examples_run_as_written(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    exec(manual_examples("python.md"), {})


def test_the_examples_of_states_run_as_written():
    exec(manual_examples("python-states.md"), {})


def test_the_data_pages_examples_run_as_written(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    before, _, _ = manual_examples("python-data.md").partition("import torch")
    exec(before, {})


def test_the_example_of_pools_runs_as_written():
    exec(manual_examples("pools.md"), {})


def test_the_example_of_pictures_runs_as_written():
    exec(manual_examples("pictures.md"), {})


def test_the_example_of_experiments_runs_as_written(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    names = {}
    exec(manual_examples("experiments.md"), names)
    assert (names["wide"]["name"], names["wide"]["seeds"]) == ("network.hidden=[32]", [1, 2, 3])


def test_the_example_of_populations_runs_as_written(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    exec(manual_examples("populations.md"), {})


def test_the_tutorials_examples_run_as_written(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    gry.selfplay("checkers", "random", episodes=10, out="data/engine")
    names = {}
    exec(manual_examples("tutorials.md"), names)
    assert len(names["batch"].observations) == 32 * 8
