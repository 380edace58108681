"""Loads gry's exports with the real readers, and compares each episode with its source."""

import base64
import json
import os
from collections import Counter
from types import SimpleNamespace

os.environ["HF_HUB_OFFLINE"] = os.environ["HF_DATASETS_OFFLINE"] = "1"  # read at import

import duckdb
import minari
import numpy as np
import pyarrow.parquet as pq
import pytest
from helpers import manual_examples

import datasets
import gry

# Two results that were declared, one that was not, and text that needs escaping.
PDN = """[Event "Żółw \\"open\\" 🎲"] [White "Łukasz"] [Black "<b>|Ann"] [Result "2-0"]
1. 32-28 19-23 2. 28x19 14x23 2-0

[White "<b>|Ann"] [Black "Łukasz"] [Result "1-1"]
1. 33-29 1-1

[White "Łukasz"] [Black "Bob"]
1. 31-27 20-24 *
"""

RECORDINGS = {
    "draughts": ["checkers", "--agent", "random", "--agent", "scripted"],
    "searched": ["checkers:max_steps=40", "--agent", "alphabeta:depth=3", "--agent", "mcts:sims=8"],
    "truncated": ["checkers:max_steps=9", "--agent", "random"],
    "hidden": ["troniki", "--agent", "scripted", "--agent", "random"],
    "four_seats": ["krol2:players=4,max_steps=60", "--agent", "random"],
    "solo": ["skarbunek:players=1", "--agent", "scripted"],
}


def describe(tools, *folders):
    episodes = [{**e, "Source": i} for i, folder in enumerate(folders) for e in tools.episodes(folder)]
    game = tools.gry("info", tools.gry("info", folders[0])["game"])
    return SimpleNamespace(folders=folders, episodes=episodes, game=game)


@pytest.fixture(scope="module", params=[*RECORDINGS, "imported"])
def source(request, tools, tmp_path_factory):
    folder = tmp_path_factory.mktemp(request.param) / "games"
    if request.param == "imported":
        folder.with_suffix(".pdn").write_text(PDN, encoding="utf-8")
        assert (
            tools.gry("import", "international", folder.with_suffix(".pdn"), "--out", folder)["episodes"] == 3
        )
    else:
        tools.gry("selfplay", *RECORDINGS[request.param], "--episodes", 12, "--seed", 3, "--out", folder)
    return describe(tools, folder)


@pytest.fixture(scope="module")
def two_sources(tools, tmp_path_factory):
    folder = tmp_path_factory.mktemp("two")
    for seed, (first, second) in enumerate([("random", "scripted"), ("scripted", "random")]):
        agents = ["--agent", first, "--agent", second]
        tools.gry("selfplay", "troniki", *agents, "--episodes", 40, "--seed", seed, "--out", folder / first)
    return describe(tools, folder / "random", folder / "scripted")


def unpack(text):
    return base64.b64decode(text)


def mask(source, step):
    legal = np.zeros(source.game["actions"], np.uint8)
    legal[step["Legal"]] = 1
    return legal.tobytes()


def singles(values):
    return np.array(values or [], np.float32).tolist()


def expected_rows(source, passes=lambda episode, seat: True):
    rows = []
    for number, e in enumerate(source.episodes):
        steps = [(i, step) for i, step in enumerate(e["Steps"]) if passes(e, step["Seat"])]
        for i, step in steps:
            seat, first, last = step["Seat"], i == steps[0][0], i == steps[-1][0]
            search = step["Report"] or {}
            rows.append(
                {
                    "episode": number,
                    "step": i,
                    "seat": seat,
                    "agent": e["Agents"][seat],
                    "observation": unpack(step["Observation"]),
                    "mask": mask(source, step),
                    "legal_actions": step["Legal"],
                    "action": step["Action"],
                    "forced": i < e["Opening"],
                    "policy": singles(step["Policy"]),
                    "seat_values": singles(step["Values"]),
                    "chance": step["Chance"] or [],
                    "reward": step["Rewards"][seat],
                    "rewards": step["Rewards"],
                    "is_last": last,
                    "terminated": last and e["End"] == "terminated",
                    "truncated": last and e["End"] == "truncated",
                    "source": e["Source"],
                    "source_episode": e["Index"],
                    "seed": e["Seed"],
                    "rules": e["Rules"],
                    "start_position": e["Start"],
                    "ending": e["End"],
                    "reason": e["Reason"],
                    "seat_return": e["Returns"][seat],
                    "returns": e["Returns"],
                    "final_seat": e["FinalSeat"],
                    "first_chance": (e["Chance"] or []) if first else [],
                    "final_observations": [unpack(view) for view in e["FinalObservations"] if last],
                    "tags": [{"key": tag["Key"], "value": tag["Value"]} for tag in e["Tags"] or [] if last],
                    "score": search["Score"] if search.get("Scored") else None,
                    "depth": search.get("Depth") or None,
                    "nodes": search.get("Nodes") or None,
                    "line": search.get("Line") or [],
                }
            )
    assert rows
    return rows


def from_json(row):
    """Undoes what JSON does to bytes, seeds and 32-bit floats."""
    assert isinstance(row["seed"], str)
    return {
        **row,
        **{key: bytes(row[key]) for key in ("observation", "mask")},
        **{key: singles(row[key]) for key in ("policy", "seat_values")},
        "final_observations": [bytes(view) for view in row["final_observations"]],
        "seed": int(row["seed"]),
    }


def query(sql, *parameters):
    cursor = duckdb.execute(sql, [str(parameter) for parameter in parameters])
    names = [column[0] for column in cursor.description]
    return [dict(zip(names, row, strict=True)) for row in cursor.fetchall()]


def hugging_face(folder, **options):
    return datasets.load_dataset(str(folder), cache_dir=str(folder.parent / "cache"), **options)


def test_parquet_equals_the_source_in_every_reader(tools, source, tmp_path):
    out, want = tmp_path / "table", expected_rows(source)
    report = tools.gry("export", *source.folders, "--format", "parquet", "--out", out)
    assert (report["episodes"], report["steps"]) == (len(source.episodes), len(want))

    assert pq.read_table(out / "data").to_pylist() == want
    assert query("SELECT * FROM read_parquet(?)", out / "data" / "*.parquet") == want
    splits = hugging_face(out)
    assert list(splits) == ["train"]
    assert splits["train"].to_list() == want

    about = json.loads(pq.read_metadata(out / "data" / "train-00000-of-00001.parquet").metadata[b"gry"])
    assert (about["game"]["name"], about["planes"]) == (source.game["game"], source.game["planes"])


def test_json_lines_equal_the_source(tools, source, tmp_path):
    out, want = tmp_path / "lines", expected_rows(source)
    tools.gry("export", *source.folders, "--format", "jsonl", "--out", out)
    with (out / "data" / "train-00000-of-00001.jsonl").open(encoding="utf-8") as lines:
        assert [from_json(json.loads(line)) for line in lines] == want
    assert [from_json(row) for row in hugging_face(out)["train"].to_list()] == want


def test_loaded_steps_equal_the_exported_rows(source):
    dataset, rows = gry.load(source.folders[0]), expected_rows(source)
    steps = dataset[:]
    assert (len(dataset), len(dataset.episodes)) == (len(rows), len(source.episodes))
    assert set(dataset.agents) == {agent for e in source.episodes for agent in e["Agents"]}
    for name in set(steps) & set(rows[0]) - {"observation", "mask", "policy", "seat_values", "score"}:
        assert (steps[name] == np.array([row[name] for row in rows], steps[name].dtype)).all(), name
    for place, row in enumerate(rows):
        step = dataset[place]
        assert (step["observation"].tobytes(), step["mask"].tobytes()) == (row["observation"], row["mask"])
        assert (step["policy"][step["mask"]].tolist() if step["has_policy"] else []) == row["policy"]
        assert (step["seat_values"].tolist() if step["has_values"] else []) == row["seat_values"]
        assert not step["policy"][~step["mask"]].any()
        assert np.isnan(step["score"]) if row["score"] is None else step["score"] == np.float32(row["score"])
        assert step["has_result"] == (row["ending"] not in ("truncated", "unfinished"))
        if row["step"] == 0:
            assert step["return_to_go"] == pytest.approx(row["seat_return"])
        if row["is_last"]:
            episode = dataset.episodes[row["episode"]]
            for name in ("episode", "seed", "rules", "start_position", "ending", "reason", "returns"):
                assert episode[name] == row[name]
            assert [view.tobytes() for view in episode["final_observations"]] == row["final_observations"]
            assert episode["tags"] == [(tag["key"], tag["value"]) for tag in row["tags"]]
            assert episode["steps"]["step"].tolist() == list(range(row["step"] + 1))


@pytest.mark.filterwarnings("error::UserWarning")
@pytest.mark.parametrize("configured", [True, False])
def test_minari_lists_exports_in_namespaces(tools, two_sources, configured, tmp_path, monkeypatch):
    root = tmp_path / ("store" if configured else ".minari/datasets")
    monkeypatch.setenv("HOME", str(tmp_path))
    monkeypatch.delenv("MINARI_DATASETS_PATH", raising=False)
    if configured:
        monkeypatch.setenv("MINARI_DATASETS_PATH", str(root))
    minari.namespace.create_namespace("club", "Our games")
    monkeypatch.chdir(root)
    exports = {
        "club/random-v0": ["club/random-v0"],
        "club/new/deep/train-v1": [root / "club/new/deep/train-v1", "--test-fraction=0.5", "--split=train"],
        "club/new/seat-v0": ["club/../club/new/seat-v0/", "--seat", 1],
    }
    for name, arguments in exports.items():
        report = tools.gry("export", *two_sources.folders, "--format", "minari", "--out", *arguments)
        dataset = minari.load_dataset(name)
        assert report["minari_id"] == dataset.id == name
        assert dataset.total_episodes == report["minari_episodes"]
    assert set(minari.list_local_datasets()) == set(exports)
    assert minari.namespace.list_local_namespaces() == ["club", "club/new", "club/new/deep"]
    assert minari.namespace.get_namespace_metadata("club") == {"description": "Our games"}


def test_minari_episodes_equal_the_source(tools, source, tmp_path, monkeypatch):
    monkeypatch.setenv("MINARI_DATASETS_PATH", str(tmp_path))
    report = tools.gry("export", *source.folders, "--format", "minari", "--out", tmp_path / "cards-v0")
    assert list(minari.list_local_datasets()) == ["cards-v0"]
    dataset = minari.load_dataset("cards-v0")
    seats = [(e, seat) for e in source.episodes for seat in sorted({step["Seat"] for step in e["Steps"]})]
    assert (dataset.id, dataset.action_space.n) == ("cards-v0", source.game["actions"])
    assert dataset.total_episodes == report["minari_episodes"] == len(seats)
    assert dataset.total_steps == report["steps"] == sum(len(e["Steps"]) for e in source.episodes)

    notes = dataset.storage.get_episode_metadata(range(len(seats)))
    for got, note, (e, seat) in zip(dataset.iterate_episodes(), notes, seats, strict=True):
        turns = [i for i, step in enumerate(e["Steps"]) if step["Seat"] == seat]
        own = [e["Steps"][i] for i in turns]
        views = [step["Observation"] for step in own] + [e["FinalObservations"][seat]]
        assert [view.tobytes() for view in got.observations] == [unpack(view) for view in views]
        assert all(view in dataset.observation_space for view in got.observations)
        assert got.actions.tolist() == [step["Action"] for step in own]
        masks = [mask(source, step) for step in own] + [bytes(source.game["actions"])]
        assert [row.tobytes() for row in got.infos["action_mask"]] == masks

        paid = [step["Rewards"][seat] for step in e["Steps"]]
        rewards = np.add.reduceat(np.array(paid, float), [0, *turns[1:]])
        rewards[0 if e["End"] in ("terminated", "truncated") else -1] += e["Returns"][seat] - sum(paid)
        np.testing.assert_allclose(got.rewards, rewards, rtol=0, atol=1e-9)

        cut_short, before = e["End"] in ("truncated", "unfinished"), [False] * (len(own) - 1)
        assert got.truncations.tolist() == [*before, cut_short]
        assert got.terminations.tolist() == [*before, not cut_short]
        want = {"episode": e["Index"], "seat": seat, "seed": e["Seed"], "agent": e["Agents"][seat]}
        assert {key: note[key] for key in want} == want
    assert len(dataset.sample_episodes(2)) == 2


def test_filters_and_splits_agree_across_formats(tools, two_sources, tmp_path):
    def export(kind, name):
        flags = ["--agent", "scripted", "--result", "win", "--test-fraction", 0.3, "--seed", 9]
        return tools.gry("export", *two_sources.folders, *flags, "--format", kind, "--out", tmp_path / name)

    want = expected_rows(
        two_sources, lambda e, seat: e["Agents"][seat] == "scripted" and e["Returns"][seat] > 0
    )
    report = export("parquet", "table")
    splits = hugging_face(tmp_path / "table")
    assert list(splits) == ["train", "test"]
    held_out = set(splits["test"]["episode"])
    assert splits["test"].to_list() == [row for row in want if row["episode"] in held_out]
    assert splits["train"].to_list() == [row for row in want if row["episode"] not in held_out]
    assert report["splits"]["test"] == {"episodes": len(held_out), "steps": splits["test"].num_rows}
    assert list(hugging_face(tmp_path / "table", split="test", streaming=True)) == splits["test"].to_list()

    export("jsonl", "lines")
    assert set(hugging_face(tmp_path / "lines")["test"]["episode"]) == held_out

    export("minari", "wins-v1")
    dataset = minari.MinariDataset(tmp_path / "wins-v1" / "data")
    notes = list(dataset.storage.get_episode_metadata(range(dataset.total_episodes)))
    assert {note["episode"] for note in notes if note["split"] == "test"} == held_out
    assert {note["episode"]: note["total_steps"] for note in notes} == Counter(row["episode"] for row in want)


def test_a_file_of_many_row_groups(tools, tmp_path):
    """Workers write the groups apart, so every offset in the footer has been moved."""
    games, out = tmp_path / "games", tmp_path / "games.parquet"
    steps = tools.gry("selfplay", "checkers", "--agent", "random", "--episodes", 4000, "--out", games)[
        "steps"
    ]
    tools.gry("export", games, "--format", "parquet", "--out", out)
    assert pq.read_metadata(out).num_row_groups > 1

    table = pq.read_table(out)
    table.validate(full=True)
    assert table.num_rows == steps
    assert (np.diff(table["episode"].to_numpy()) >= 0).all()
    last = query("SELECT * FROM read_parquet(?) WHERE episode = 3999", out)
    assert last[-1]["is_last"]
    assert last == table.slice(steps - len(last)).to_pylist()
    (totals,) = query(
        "SELECT count(*) AS episodes, sum(step + 1) AS steps FROM read_parquet(?) WHERE is_last", out
    )
    assert totals == {"episodes": 4000, "steps": steps}


def test_the_manuals_examples_read_an_export(tools, two_sources, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("MINARI_DATASETS_PATH", str(tmp_path / "exports"))
    monkeypatch.setattr(datasets.config, "HF_DATASETS_CACHE", tmp_path / "cache")
    games = two_sources.folders[0]
    tools.gry(
        "export", games, "--format", "parquet", "--test-fraction", 0.5, "--out", tmp_path / "data/cards-table"
    )
    tools.gry("export", games, "--format", "minari", "--out", tmp_path / "exports/cards-v0")
    names = {}
    exec(manual_examples("exports.md"), names)
    assert names["dataset"].total_steps == sum(split.num_rows for split in names["splits"].values())


def test_positions_reach_every_reader(tools, tmp_path):
    (tmp_path / "game.pdn").write_text('[FEN "W:W22,30:B18,10,4"] 1. 22x6 4-8 *')
    tools.gry("import", "checkers", tmp_path / "game.pdn", "--out", tmp_path / "games")
    for kind, out in (("parquet", "one.parquet"), ("minari", "game-v0")):
        tools.gry("export", tmp_path / "games", "--fen", "--format", kind, "--out", tmp_path / out)
    fens = ["W:W22,30:B4,10,18", "W:W15,30:B4,10,18", "B:W6,30:B4"]
    table = pq.read_table(tmp_path / "one.parquet").to_pydict()
    assert (table["fen"], table["mid_move"]) == (fens, [False, True, False])
    infos = minari.MinariDataset(tmp_path / "game-v0" / "data")[0].infos
    assert infos["fen"].tolist() == [*fens[:2], "W:W6,30:B8"]
    assert infos["mid_move"].tolist() == [False, True, False]
