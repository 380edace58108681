"""Leagues, self-play and exploitability, with Python's policies as agents.

Results have the keys of the commands' JSON.
"""

import os
import warnings
from collections.abc import Callable, Iterable
from dataclasses import asdict, dataclass
from typing import Any, TypedDict

from gry._agents import Agent, Agents, AgentSet, Progress
from gry._errors import InputError
from gry._game import Game, identity, info
from gry._library import Handle, check_seed, library


@dataclass(frozen=True)
class SPRT:
    """A sequential test of whether the first agent leads the second by elo1, or only by elo0.

    With normalized, both are in normalised Elo, which needs a game of two seats.
    """

    elo0: float = 0
    elo1: float = 20
    alpha: float = 0.05
    beta: float = 0.05
    normalized: bool = False


@dataclass(frozen=True)
class Adjudication:
    """Thresholds at which both sides' scores, in men, end a game. None keeps the league's, or the default.

    A win needs a lead of win_score (3) for win_moves (4) moves of each side. A draw needs scores within
    draw_score (0.1) for draw_moves (10) quiet moves, from move draw_after (30). 0 moves turn a rule off.
    """

    win_score: float | None = None
    win_moves: int | None = None
    draw_score: float | None = None
    draw_moves: int | None = None
    draw_after: int | None = None


class Recording(TypedDict):
    """What gry.selfplay returns: a summary of the dataset."""

    game: str
    agents: list[str]
    episodes: int
    distinct_episodes: int
    distinct_estimated: bool
    repetitive: bool
    resumed: int
    steps: int
    truncated: int
    mean_return: list[float]
    bytes: int
    seconds: float
    out: str


class Exploitation(TypedDict):
    """What gry.exploitability returns: the solver's exact figures."""

    game: str
    value: list[float]
    accuracy: float
    ignored_max_steps: int
    states: int
    seconds: float
    agent: str
    exploitability: float | None
    agent_return: list[float] | None
    agent_accuracy: float
    reason: str


def run_job(
    method: str,
    game: str | Game,
    agents: Agents,
    progress: Callable[..., object] | None = None,
    /,
    **options: object,
) -> Any:  # noqa: ANN401
    agent_set = AgentSet(info(game), agents)
    options["game_name"] = game if isinstance(game, str) else ""
    job = Handle(library().call(method, game=identity(agent_set.game), agents=agent_set.specs(), **options))
    return agent_set.finish(job, progress)


def path_or_none(path: str | os.PathLike[str] | None) -> str | None:
    return None if path is None else os.fspath(path)


def _time_controls(given: float | str | Iterable[float | str] | None) -> list[str]:
    if given is None:
        return []
    if isinstance(given, str) or not isinstance(given, Iterable):
        return [str(given)]
    if isinstance(given, (dict, set, frozenset)):
        raise InputError("time odds are a list, in the agents' order")
    return [str(control) for control in given]


def _clocks(given: str | Iterable[str] | None) -> list[str]:
    if isinstance(given, Iterable) and not isinstance(given, (str, dict, set, frozenset)):
        given = list(given)
        if not all(isinstance(clock, str) for clock in given):  # (10, 0.1) would pass for time odds
            raise InputError('a clock is a text such as "10+0.1", and time odds are a list of such texts')
    return _time_controls(given)


def league(
    game: str | Game,
    agents: Agents,
    games: int | None = None,
    *,
    challenger: bool = False,
    opening: int | None = None,
    openings: str | os.PathLike[str] | None = None,
    seed: int | None = None,
    anchor: str | None = None,
    sprt: SPRT | None = None,
    move_time: float | Iterable[float] | None = None,
    clock: str | Iterable[str] | None = None,
    time_margin: float | None = None,
    adjudicate: bool | Adjudication | None = None,
    tablebase: str | os.PathLike[str] | None = None,
    endgames: int | None = None,
    exploitability: bool = False,
    out: str | os.PathLike[str] | None = None,
    record: bool = False,
    workers: int = 0,
    progress: Progress | None = None,
) -> dict[str, Any]:
    """Plays every pair of agents and rates them, as `gry league` does.

    What is left at None comes from the league in out, or else is the command's default.

    Args:
        agents: A list, or a dict whose keys name them in the result.
        games: Games for each pairing (200); with sprt, the most to play.
        challenger: Plays only the first agent against each of the rest.
        opening: Random steps that open each round.
        openings: A file of draughts openings, as FEN lines or PDN. Each is played from both sides.
        anchor: The agent whose Elo is 0, in place of the mean.
        sprt: Tests the first of two agents against the second, and stops once that is settled.
        move_time: Seconds for each whole move or, for time odds, a list in the agents' order.
        clock: "BASE+INCREMENT" in seconds, or such a list. An agent whose clock runs out loses.
        time_margin: Seconds that a move may be late without an overrun (0.005).
        adjudicate: Ends a game once both sides' scores agree on a win or a draw.
        tablebase: A folder from `gry tablebase`. It ends a game once it proves the result, and measures how
            often each agent keeps a won or drawn endgame. A league in out needs it every time.
        endgames: The won positions, and as many drawn ones, of that measure (500); 0 measures none.
        exploitability: Also measures each agent against perfect play.
        out: The folder of a persistent league and its report. Name it again to resume or add to it.
        record: Keeps the games as a dataset in out.
        workers: Threads for Go's share of the work; 0 uses every core.
        progress: Is called with the games played and the games in all.
    """
    result: dict[str, Any] = run_job(
        "league",
        game,
        agents,
        progress,
        games=games,
        challenger=challenger,
        opening=opening,
        openings=path_or_none(openings),
        seed=None if seed is None else check_seed(seed),
        anchor=anchor,
        sprt=None if sprt is None else asdict(sprt),
        move_time=_time_controls(move_time),
        clock=_clocks(clock),
        time_margin=None if time_margin is None else str(time_margin),
        adjudicate=True if isinstance(adjudicate, Adjudication) else adjudicate,
        thresholds=asdict(adjudicate) if isinstance(adjudicate, Adjudication) else {},
        tablebase=path_or_none(tablebase),
        endgames=endgames,
        exploitability=exploitability,
        out="" if out is None else os.fspath(out),
        record=record,
        workers=workers,
    )
    return result


def selfplay(
    game: str | Game,
    agents: Agents,
    episodes: int | None = None,
    *,
    out: str | os.PathLike[str],
    seed: int = 0,
    opening: int = 0,
    openings: str | os.PathLike[str] | None = None,
    resume: bool = False,
    workers: int = 0,
    progress: Progress | None = None,
) -> Recording:
    """Records games in the new folder out, as `gry selfplay` does.

    One agent takes every seat; several take one each. After an exception, the episodes stored so
    far are a valid dataset, which resume completes or extends to the given number of episodes.
    Without episodes it plays 1,000, or with resume as many as the dataset was to hold.
    To be resumed, a policy needs the attribute gry_id from the start.
    It warns if a tenth or more of the episodes are duplicates that random play would have avoided.

    The games start in turn at the positions in the file openings, if one is given, and then take
    opening random steps.
    """
    options = {"episodes": episodes, "out": os.fspath(out), "resume": resume, "workers": workers}
    options |= {"opening": opening, "openings": path_or_none(openings)}
    result: Recording = run_job("selfplay", game, agents, progress, seed=check_seed(seed), **options)
    if result["repetitive"]:
        warnings.warn(
            f"duplicates leave only {result['distinct_episodes']:,} distinct among the "
            f"{result['episodes']:,} episodes; vary the games with opening=8, a policy that samples, "
            "a network's temperature=1 or any named agent's epsilon=0.05",
            stacklevel=2,
        )
    return result


def exploitability(game: str | Game, agent: Agent) -> Exploitation:
    """Solves a game and measures what a best response gains against the agent, as `gry solve` does.

    The key "exploitability" is None if that has no bound, and "reason" then says why. Every figure
    is for the game without its step limit, "ignored_max_steps".
    """
    result: Exploitation = run_job("exploitability", game, [agent])
    return result
