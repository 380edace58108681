"""Exact solutions, and the value of each move."""

import os
from typing import Literal, TypedDict

from gry._agents import Agent, Progress
from gry._datasets import Dataset
from gry._errors import InputError
from gry._game import Game
from gry._library import check_seed
from gry._runs import path_or_none, run_job


class Strategy(TypedDict):
    """How much of a strategy gry.solve wrote, and where."""

    turns: int
    complete: bool
    out: str


class _SolutionExtras(TypedDict, total=False):
    agent: str
    reason: str
    agent_return: list[float]
    agent_accuracy: float
    strategy: Strategy


class Solution(_SolutionExtras):
    """What gry.solve returns: the keys of `gry solve --json`."""

    game: str
    value: list[float]
    accuracy: float
    ignored_max_steps: int
    states: int
    seconds: float
    exploitability: float | None


class _MoveExtras(TypedDict, total=False):
    result: Literal["win", "draw", "loss"]
    distance: int
    cursed: bool
    probability: float
    played: bool


class AnalyzedMove(_MoveExtras):
    """A legal move, valued for the seat that makes it."""

    move: str
    actions: list[int]
    value: float
    line: list[str]


class _AnalysisExtras(TypedDict, total=False):
    fen: str
    result: str


class Analysis(_AnalysisExtras):
    """What gry.analyze returns: every legal move of a position, best first."""

    game: str
    agent: str
    seat: int
    view: str
    exact: bool
    moves: list[AnalyzedMove]


def solve(
    game: str | Game, agent: Agent | None = None, *, strategy: str | os.PathLike[str] | None = None
) -> Solution:
    """Computes a game's exact value, and an agent's exploitability, as `gry solve` does.

    strategy names a new file for perfect play: a table (.txt) or JSON Lines (.jsonl).
    """
    agents = [] if agent is None else [agent]
    result: Solution = run_job("solve", game, agents, strategy=path_or_none(strategy))
    return result


def analyze(
    game: str | Game | Dataset,
    fen: str | None = None,
    *,
    agent: Agent | None = None,
    tablebase: str | os.PathLike[str] | None = None,
    episode: int | None = None,
    step: int | None = None,
    seed: int = 0,
    workers: int = 0,
    progress: Progress | None = None,
) -> Analysis:
    """Values each move of a position, the best first, as `gry analyze` does.

    Args:
        game: A game, for its first turn or fen; or a loaded dataset, for a step of one of its episodes.
        fen: A position of draughts, such as "W:W21,22:B9".
        agent: One that has values. By default it is engine in draughts, and elsewhere the solver if
            that takes seconds, or else mcts.
        tablebase: A folder from `gry tablebase`, which proves the endgames that it holds.
        episode: The episode's number, as in the column of that name (0).
        step: The step of that episode (0).
        progress: Is called with the moves done and the moves in all.
    """
    options: dict[str, object] = {"tablebase": path_or_none(tablebase), "seed": check_seed(seed)}
    if isinstance(game, Dataset):
        if fen is not None:
            raise InputError("fen gives a position of its own; leave it out for a dataset")
        options |= {"dataset": str(game.path), "episode": episode, "step": step}
        game = game.game
    elif episode is not None or step is not None:
        raise InputError("episode and step need a dataset from gry.load in place of the game")
    agents = [] if agent is None else [agent]
    result: Analysis = run_job("analyze", game, agents, progress, fen=fen, workers=workers, **options)
    return result
