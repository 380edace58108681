"""Agents as Python names them, and the jobs in which Go sends requests to Python's policies."""

import os
from collections.abc import Callable, Mapping, Sequence
from typing import Any, TypeAlias

import numpy as np
from numpy.typing import ArrayLike, NDArray

from gry._errors import InputError, warn
from gry._game import Game
from gry._library import ANSWER, REQUEST, Arrays, Handle

Policy: TypeAlias = Callable[[NDArray[np.uint8], NDArray[np.bool_]], ArrayLike]
"""From observations (rows × bytes) and masks (rows × actions) to probabilities (rows × actions)."""

Agent: TypeAlias = str | os.PathLike[str] | Policy
"""A name as on the command line, the path of a run or checkpoint, or a policy."""

Agents: TypeAlias = Agent | Sequence[Agent] | Mapping[str, Agent]
Progress: TypeAlias = Callable[[int, int], object]


class AgentSet:
    """The agents of a run or an environment, each with a label."""

    def __init__(self, game: Game, agents: Agents) -> None:
        self.game = game
        if isinstance(agents, Mapping):
            self.labels, self.agents = list(agents), list(agents.values())
        else:
            several = isinstance(agents, Sequence) and not isinstance(agents, str)
            self.agents = list(agents) if several else [agents]  # type: ignore[arg-type, list-item]
            self.labels = _labels(self.agents)
        for agent in self.agents:
            if not (callable(agent) or isinstance(agent, str | os.PathLike)):
                raise TypeError(f"an agent is a name, a path or a callable, not a {type(agent).__name__}")
            if not isinstance(getattr(agent, "gry_id", None), str | None):
                raise TypeError("a policy's gry_id must be a str")

    def specs(self) -> list[dict[str, str | None]]:
        return [
            {
                "label": label,
                "name": None if callable(agent) else os.fspath(agent),
                "id": getattr(agent, "gry_id", None),
            }
            for label, agent in zip(self.labels, self.agents, strict=True)
        ]

    def finish(self, job: Handle, progress: Progress | None = None) -> Any:  # noqa: ANN401
        """Serves a job until it ends. Any exception stops it first."""
        try:
            while True:
                status = job.call("poll")
                for message in status.get("warnings", ()):
                    warn(message)
                if progress and "progress" in status:
                    progress(*status["progress"])
                if "request" in status:
                    self._answer(job, **status["request"])
                elif "done" in status:
                    return status.get("result")
        finally:
            job.close()

    def _answer(self, job: Handle, agent: int, rows: int) -> None:
        observations = np.empty((rows, self.game.observation_size), np.uint8)
        shape = (rows, self.game.actions)
        masks = np.empty(shape, np.bool_)
        job.library.operate(job.number, REQUEST, Arrays([observations, masks]))
        policy = self.agents[agent]
        assert callable(policy)
        answer = policy(observations, masks)

        wanted = f"the policy {self.labels[agent]!r} must return probabilities of the shape {shape}"
        try:
            probabilities = np.asarray(answer, np.float32)
        except (TypeError, ValueError, RuntimeError) as error:
            raise InputError(f"{wanted}, but its {type(answer).__name__} is no array: {error}") from error
        if probabilities.shape != shape:
            raise InputError(f"{wanted}, not {'None' if answer is None else probabilities.shape}")
        job.library.operate(job.number, ANSWER, Arrays([np.require(probabilities, requirements=["C", "A"])]))


def _labels(agents: Sequence[Agent]) -> list[str]:
    """Names stay as they were typed. Policies of one name, such as lambdas, are numbered."""
    labels = []
    taken = {os.fspath(agent) for agent in agents if isinstance(agent, str | os.PathLike)}
    for agent in agents:
        if isinstance(agent, str | os.PathLike):
            labels.append(os.fspath(agent))
            continue
        label = name = getattr(agent, "__name__", type(agent).__name__)
        number = 1
        while label in taken:
            number += 1
            label = f"{name} {number}"
        taken.add(label)
        labels.append(label)
    return labels
