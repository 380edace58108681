from helpers import manual_examples


def test_the_manuals_examples_run_as_written(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    exec(manual_examples("python.md"), {})
