"""Best responses: to one agent, and to a league's Nash mix."""

import os
from collections.abc import Callable, Mapping
from typing import Any, TypedDict

from gry._agents import Agent, Agents
from gry._game import Game
from gry._runs import run_job
from gry._training import TrainingProgress, training_options


class _KeptResponse(TypedDict, total=False):
    response: str
    out: str


class BestResponse(_KeptResponse):
    """What a learned response gains, with its 95% interval: a lower bound on exploitability."""

    game: str
    agent: str
    gain: float
    low: float
    high: float
    response_return: list[float]
    games: int
    truncated: int
    forfeits: int
    temperature: float
    steps: int
    seconds: float


class Population(TypedDict):
    """A grown league. mix holds each agent and its Nash weight, and agent names that mix."""

    game: str
    responses: list[BestResponse]
    mix: list[dict[str, Any]]
    agent: str
    out: str
    report: str


def exploit(
    game: str | Game,
    agent: Agent,
    *,
    seconds: float | None = None,
    steps: int | None = None,
    games: int | None = None,
    out: str | os.PathLike[str] | None = None,
    resume: bool = False,
    config: str | os.PathLike[str] | Mapping[str, Any] | None = None,
    init: str | os.PathLike[str] | None = None,
    seed: int | None = None,
    workers: int | None = None,
    progress: Callable[[TrainingProgress], object] | None = None,
) -> BestResponse:
    """Trains a best response to the agent and measures its gain on fresh games, as `gry exploit` does.

    The gain is a lower bound on the agent's exploitability: a better response may gain more.
    The other keywords are those of train.

    Args:
        games: Games that measure the gain; by default up to 100,000.
        init: A run or checkpoint to start from, or "" for none; by default the agent's own network.
        out: A new folder for the response's run, which is otherwise not kept.
    """
    options = training_options(seconds, config, seed, {"out": out, "init": init})
    options["settings"] |= {"steps": steps, "resume": resume, "workers": workers}
    result: BestResponse = run_job("exploit", game, [agent], progress, games=games, **options)
    return result


def psro(
    game: str | Game,
    agents: Agents | None = None,
    responses: int = 10,
    *,
    out: str | os.PathLike[str],
    seconds: float | None = None,
    steps: int | None = None,
    games: int | None = None,
    config: str | os.PathLike[str] | Mapping[str, Any] | None = None,
    seed: int | None = None,
    workers: int | None = None,
    progress: Callable[[TrainingProgress], object] | None = None,
) -> Population:
    """Grows the league in out by best responses to its Nash mix, as `gry psro` does.

    Call it again to go on. The other keywords are those of train, for each response.

    Args:
        agents: Agents to enter. Those of Python are known by name; give them again to go on.
        responses: How many the league is to hold in all.
        games: Games for each pairing; by default the league's own, or 1,000.
    """
    options = training_options(seconds, config, seed, {"out": out})
    options["settings"] |= {"steps": steps, "workers": workers}
    members = [] if agents is None else agents
    result: Population = run_job("psro", game, members, progress, responses=responses, games=games, **options)
    return result
