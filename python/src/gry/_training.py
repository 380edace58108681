"""gry's own training algorithms."""

import os
from collections.abc import Callable, Iterable, Iterator, Mapping
from typing import Any, TypedDict

from gry._agents import Agents, AgentSet
from gry._datasets import Dataset
from gry._errors import InputError
from gry._game import Game, info
from gry._library import check_seed
from gry._runs import path_or_none, run_job


class _ProgressExtras(TypedDict, total=False):
    weights_age: int
    forfeits: int
    endgames: dict[str, Any]


class TrainingProgress(_ProgressExtras):
    """A run so far. done goes from 0 to 1, and baselines holds the pairs of the latest evaluation."""

    steps: int
    episodes: int
    seconds: float
    done: float
    baselines: list[dict[str, Any]]
    exploitability: float | None


class _TrainingExtras(TypedDict, total=False):
    ignored_max_steps: int
    opponents: list[dict[str, Any]]
    report: str
    curve: str
    games: str


class Training(TrainingProgress, _TrainingExtras):
    """What gry.train returns: the last progress, and the paths in the run."""

    game: str
    value: list[float] | None
    sharpness: float
    out: str
    checkpoint: str


def _flatten(config: Mapping[str, Any], prefix: str = "") -> Iterator[dict[str, object]]:
    for key, value in config.items():
        if isinstance(value, Mapping):
            yield from _flatten(value, f"{prefix}{key}.")
        else:
            plain = os.fspath(value) if isinstance(value, os.PathLike) else value
            yield {"key": f"{prefix}{key}", "value": plain}


def training_options(
    seconds: float | None,
    config: str | os.PathLike[str] | Mapping[str, Any] | None,
    seed: int | None,
    paths: Mapping[str, str | os.PathLike[str] | None],
) -> dict[str, Any]:
    """Returns the settings and config values that every job that trains takes."""
    if seconds is not None and not 0 < seconds < 1e9:
        raise InputError(f"seconds must be above 0 and below 1e9, not {seconds}")
    settings = {
        **{name: path_or_none(path) for name, path in paths.items()},
        "config_file": None if isinstance(config, Mapping) else path_or_none(config),
        "for": None if seconds is None else f"{seconds:.9f}s",
        "seed": None if seed is None else check_seed(seed),
    }
    return {"settings": settings, "config": list(_flatten(config)) if isinstance(config, Mapping) else []}


def train(
    game: str | Game,
    algo: str | None = None,
    *,
    seconds: float | None = None,
    steps: int | None = None,
    out: str | os.PathLike[str] | None = None,
    resume: bool = False,
    config: str | os.PathLike[str] | Mapping[str, Any] | None = None,
    net: str | None = None,
    init: str | os.PathLike[str] | None = None,
    data: str | os.PathLike[str] | Dataset | None = None,
    opponents: Agents | None = None,
    weights: Iterable[float] | None = None,
    league: str | os.PathLike[str] | None = None,
    nash: bool = False,
    pfsp: float | None = None,
    openings: str | os.PathLike[str] | None = None,
    tablebase: str | os.PathLike[str] | None = None,
    sims: int | None = None,
    record: bool | None = None,
    seed: int | None = None,
    workers: int | None = None,
    progress: Callable[[TrainingProgress], object] | None = None,
) -> Training:
    """Learns a game and plays the baselines, as `gry train` does.

    What is left at None comes from config, then from the resumed run or the game's defaults.
    Ctrl-C, or an exception in progress or in an opponent, leaves a run that resumes.

    Args:
        algo: "ppo" (the default), "alphazero", "nnue" or "clone".
        seconds: How long to train in all (60).
        steps: Trains for this many steps instead; such a run repeats exactly.
        out: A new folder for the run; by default the first free of runs/GAME, runs/GAME-2, ...
        resume: Continues the run in out, or the one of those folders that was saved last.
        config: A TOML file, or its keys as a dict such as {"ppo": {"clip": 0.1}} or {"ppo.clip": 0.1}.
        net: "mlp", or "resnet" for a board game.
        init: A run or checkpoint whose network to start from.
        data: The dataset that clone learns from.
        opponents: Fixed agents for ppo to train against. Give those of Python again to resume.
        weights: One for each opponent, which is drawn in proportion to it.
        league: The folder of a league, whose agents are the opponents.
        nash: Draws the league's agents by their Nash weights.
        pfsp: Draws the opponents that beat the learner more often, by (1 - its score) to this power.
        openings: A file of draughts openings. Each training game starts at a random one.
        tablebase: A folder from `gry tablebase`, to measure how often the network keeps an endgame.
        sims: alphazero's simulations for each decision.
        record: Keeps the self-play games of alphazero or nnue as a dataset in the run's folder.
        workers: Threads; 0 uses every core.
        progress: Is called with the run so far, at most once for each iteration or second of one.
    """
    rules = info(game)
    paths = {"out": out, "init": init, "openings": openings, "tablebase": tablebase, "league": league}
    paths["data"] = data.path if isinstance(data, Dataset) else data
    options = training_options(seconds, config, seed, paths)
    options["settings"] |= {
        "algo": algo,
        "steps": steps,
        "resume": resume,
        "net": net,
        "opponents": None if opponents is None else AgentSet(rules, opponents).labels,
        "weights": None if weights is None else [float(weight) for weight in weights],
        "nash": nash,
        "pfsp": pfsp,
        "sims": sims,
        "record": record,
        "workers": workers,
    }
    agents = [] if opponents is None else opponents
    result: Training = run_job("train", game, agents, progress, **options)
    return result
