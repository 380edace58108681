"""Native tree search over a Python evaluator: of given states, and in self-play."""

import os
from collections.abc import Generator, Iterable
from dataclasses import dataclass
from typing import Any, Literal

import numpy as np
from numpy.typing import NDArray

from gry._agents import AgentSet
from gry._errors import Error
from gry._evaluators import Evaluator, SearchAgent, SearchConfig, overrides
from gry._game import Game, identity, info
from gry._library import REQUEST, Arrays, Handle, check_seed, library
from gry._state import State, States


@dataclass(frozen=True, eq=False, kw_only=True)
class SearchResult:
    """What gry.search found, with a row for each state. Values are in units of the game's return_scale.

    Attributes:
        actions: The action that the search picks.
        policies: The improved policy, states × actions.
        values: States × seats, with that of the seat to act first.
        priors: The evaluator's policy, states × actions.
        visits: States × actions.
        action_values: For the seat to act, states × actions; 0 without a visit.
        simulations: Fewer than were asked for where the search ended in a proof, or had no choice.
        proofs: For the seat to act. "exact" is a known value that is no win or loss, such as a draw.
        lines: The principal variation, with the likeliest outcomes of chance.
    """

    actions: NDArray[np.int64]
    policies: NDArray[np.float32]
    values: NDArray[np.float32]
    priors: NDArray[np.float32]
    visits: NDArray[np.int32]
    action_values: NDArray[np.float32]
    simulations: NDArray[np.int32]
    proofs: list[Literal["unproven", "loss", "exact", "win"]]
    lines: list[list[int]]


def search(
    states: State | States | Iterable[State],
    evaluator: Evaluator,
    simulations: int = 100,
    *,
    config: SearchConfig | None = None,
    seed: int = 0,
    workers: int = 0,
) -> SearchResult:
    """Searches the states side by side, so that each call of the evaluator has leaves of many.

    The seed draws chance outcomes and any noise. workers is Go's threads; 0 leaves one core to Python.
    """
    if not isinstance(states, States):
        states = States([states] if isinstance(states, State) else list(states))
    agents = AgentSet(states.game, [SearchAgent(evaluator)])
    job = library().call(
        "search",
        states=states._handle.number,
        evaluator=agents.labels[0],
        simulations=simulations,
        config=overrides(config),
        seed=check_seed(seed),
        workers=workers,
    )
    results = Handle(agents.finish(Handle(job)))
    rows, actions, seats = len(states), states.game.actions, states.game.players
    arrays = _read(
        results,
        actions=np.zeros(rows, np.int64),
        policies=np.zeros((rows, actions), np.float32),
        values=np.zeros((rows, seats), np.float32),
        priors=np.zeros((rows, actions), np.float32),
        visits=np.zeros((rows, actions), np.int32),
        action_values=np.zeros((rows, actions), np.float32),
        simulations=np.zeros(rows, np.int32),
    )
    return SearchResult(**arrays, **results.call("search_lists"))


@dataclass(frozen=True, eq=False, kw_only=True)
class TrainingBatch:
    """Steps of self-play. Row g·horizon + t is step t of game g.

    Values and rewards are rows × seats, with the acting seat's first, in units of the game's return_scale.

    Attributes:
        policies: The target for the policy: the search's, also where the action was random.
        values: The target for the values: TD(λ) over the searches' values.
        rewards: What the action earned, with the chance outcomes after it.
        next_values: The value of the state that followed: 0 if the episode terminated.
        last: Whether the episode ended at this step.
        simulations: Of all the searches.
        evaluations: The rows that the evaluator was given.
        episode_steps: The length of each episode that ended.
        episode_returns: Seat 0's return in each, in the game's own units.
    """

    observations: NDArray[np.uint8]
    masks: NDArray[np.bool_]
    policies: NDArray[np.float32]
    values: NDArray[np.float32]
    actions: NDArray[np.int64]
    seats: NDArray[np.int32]
    rewards: NDArray[np.float32]
    next_values: NDArray[np.float32]
    last: NDArray[np.bool_]
    simulations: int
    evaluations: int
    episode_steps: list[int]
    episode_returns: list[float]


def selfplay_batches(
    game: str | Game,
    evaluator: Evaluator,
    simulations: int = 24,
    *,
    games: int = 512,
    horizon: int = 16,
    config: SearchConfig | None = None,
    td_lambda: float | None = None,
    opening: int | None = None,
    epsilon: float | None = None,
    openings: str | os.PathLike[str] | None = None,
    seed: int = 0,
    workers: int = 0,
) -> Generator[TrainingBatch, None, None]:
    """Plays self-play with search, and yields games × horizon steps at a time, without end.

    The evaluator is called only while a batch is made, and may change between two. The games go on
    from batch to batch. What is left at None is as in `gry train --algo alphazero`.

    Args:
        games: Played side by side. A call of the evaluator has about half as many rows.
        horizon: The steps of each game in one batch.
        td_lambda: λ of the value target: 0 is the step's own search, and 1 adds all later ones in the batch.
        opening: Each episode opens with up to this many random steps.
        epsilon: The share of later steps that are random.
        openings: A file of draughts openings, as FEN lines or PDN. Each episode starts at a random one.
        workers: Go's threads; 0 leaves one core to Python.
    """
    agents = AgentSet(info(game), [SearchAgent(evaluator)])
    generator = library().call(
        "open_generator",
        game=identity(agents.game),
        evaluator=agents.labels[0],
        simulations=simulations,
        games=games,
        horizon=horizon,
        config=overrides(config),
        td_lambda=td_lambda,
        opening=opening,
        epsilon=epsilon,
        openings=None if openings is None else os.fspath(openings),
        seed=check_seed(seed),
        workers=workers,
    )
    return _batches(Handle(generator), agents, games * horizon)


def _batches(generator: Handle, agents: AgentSet, rows: int) -> Generator[TrainingBatch, None, None]:
    game = agents.game
    while not generator.inherited:
        summary = agents.finish(Handle(generator.call("collect")))
        arrays = _read(
            generator,
            observations=np.zeros((rows, game.observation_size), np.uint8),
            masks=np.zeros((rows, game.actions), np.bool_),
            policies=np.zeros((rows, game.actions), np.float32),
            values=np.zeros((rows, game.players), np.float32),
            actions=np.zeros(rows, np.int64),
            seats=np.zeros(rows, np.int32),
            rewards=np.zeros((rows, game.players), np.float32),
            next_values=np.zeros((rows, game.players), np.float32),
            last=np.zeros(rows, np.bool_),
        )
        yield TrainingBatch(**arrays, **summary)
    raise Error("self-play does not survive a fork; call gry.selfplay_batches in the child")


def _read(source: Handle, **arrays: NDArray[Any]) -> dict[str, Any]:
    source.library.operate(source.number, REQUEST, Arrays(list(arrays.values())))
    return arrays
