"""Native datasets: their episodes, their steps, and shuffled batches."""

import base64
import operator
import os
from collections.abc import Callable, Iterable, Sequence
from functools import cached_property, partial
from pathlib import Path
from typing import Any, TypedDict, TypeVar, overload

import numpy as np
from numpy.typing import ArrayLike, NDArray

from gry._agents import Agent, Progress
from gry._errors import InputError, warn
from gry._game import Game, Plane, describe
from gry._library import Handle, check_seed, library
from gry._runs import run_job
from gry._steps import Layout, Steps, check_columns, split_rows

_Item = TypeVar("_Item")
_EPISODES_PER_CALL = 10_000  # Ctrl-C is heard between calls


class Episode(TypedDict):
    """One recorded game of a Dataset."""

    episode: int
    seed: int
    agents: list[str]
    rules: str
    rule_options: dict[str, str]
    start_position: str
    ending: str
    reason: str
    returns: list[float]
    final_seat: int
    final_observations: NDArray[np.uint8]
    tags: list[tuple[str, str]]
    steps: Steps


class Labelling(TypedDict):
    """What gry.label returns: the keys of `gry label --json`."""

    game: str
    agent: str
    episodes: int
    steps: int
    labelled: int
    valued: int
    bytes: int
    seconds: float
    out: str


class _Reopening:
    """A Go object that is opened anew after a fork or a pickle."""

    def __init__(self, reopen: Callable[[], int], number: int | None = None) -> None:
        self._reopen = reopen
        self._handle: Handle | None = Handle(reopen() if number is None else number)

    def __call__(self) -> Handle:
        handle = self._handle
        if handle is None or handle.inherited:
            handle = self._handle = Handle(self._reopen())
        return handle

    def __getstate__(self) -> dict[str, object]:
        return {"_reopen": self._reopen, "_handle": None}


class _Numbered(Sequence[_Item]):
    """A sequence whose items are read on demand."""

    def _read(self, place: int) -> _Item:
        raise NotImplementedError

    @overload
    def __getitem__(self, index: int) -> _Item: ...
    @overload
    def __getitem__(self, index: slice) -> list[_Item]: ...
    def __getitem__(self, index: int | slice) -> _Item | list[_Item]:
        if isinstance(index, slice):
            return [self._read(place) for place in range(len(self))[index]]
        return self._read(_place(index, len(self)))


def _place(index: int, length: int) -> int:
    if not -length <= operator.index(index) < length:
        raise IndexError(f"index {index} is out of range for a length of {length:,}")
    return operator.index(index) % length


class Dataset:
    """The steps of a dataset, as gry.load returns them. It is a map-style dataset for PyTorch.

    An index gives one step. A slice, or a list or array of indices, gives a batch.
    """

    path: Path
    game_name: str
    players: int
    actions: int
    planes: tuple[Plane, ...]
    observation_size: int
    return_scale: float
    seed: int
    labeller: str | None
    unfinished: bool
    damaged: list[str]
    columns: tuple[str, ...]
    episodes: Sequence[Episode]

    def __init__(
        self,
        path: str | os.PathLike[str],
        *,
        columns: Iterable[str] | None = None,
        skip_damaged: bool = False,
        cache: int = 256,
    ) -> None:
        self.columns = check_columns(columns)
        options = {"skip_damaged": skip_damaged, "cache": cache}
        if not os.fspath(path):
            raise InputError("the dataset's path is empty")
        facts = library().call("load", path=str(Path(path).absolute()), **options)
        self._source = _Source(facts, options, self.columns)
        self.path, self.game_name, self.seed = Path(facts["path"]), facts["game"]["name"], facts["seed"]
        self.players, self.actions = facts["players"], facts["actions"]
        self.planes, self.observation_size = self._source.planes, sum(p.size for p in self._source.planes)
        self.return_scale = float(facts["return_scale"])
        self.labeller = facts.get("labeller", {}).get("agent")
        self.unfinished, self.damaged = facts["unfinished"], facts["damaged"]
        self.episodes = _Episodes(self._source)
        for message in facts["warnings"] or ():
            warn(message)

    @cached_property
    def game(self) -> Game:
        """The rules that it was recorded under. Nothing else here needs them."""
        return describe(dataset=str(self.path))

    @cached_property
    def agents(self) -> list[str]:
        """Those of the recording. For a league or an import, it reads and sorts those of every episode."""
        if self._source.facts["agents"]:
            return list(self._source.facts["agents"])
        names, count = set(), len(self.episodes)
        for start in range(0, count, _EPISODES_PER_CALL):
            stop = min(count, start + _EPISODES_PER_CALL)
            names.update(self._source.handle().call("dataset_agents", start=start, stop=stop))
        return sorted(names)

    def __repr__(self) -> str:
        counts = f"episodes={len(self.episodes):,} steps={len(self):,}"
        return f"<gry.Dataset of {self.game_name!r} in {str(self.path)!r}: {counts}>"

    def __len__(self) -> int:
        return int(self._source.facts["steps"])

    @overload
    def __getitem__(self, index: int | np.integer[Any]) -> dict[str, Any]: ...
    @overload
    def __getitem__(self, index: slice | Sequence[int] | NDArray[np.integer[Any]]) -> Steps: ...
    def __getitem__(self, index: slice | ArrayLike) -> dict[str, Any] | Steps:
        if isinstance(index, slice):
            return self._source.read(np.arange(*index.indices(len(self)), dtype=np.int64))
        indices = np.asarray(index)
        if indices.ndim > 1 or (indices.size and indices.dtype.kind not in "iu"):
            raise TypeError("a dataset's index is an integer, a slice, or a flat list or array of integers")
        if indices.ndim == 0:
            step = self._source.read(np.array([_place(int(indices), len(self))], np.int64))
            return {name: column[0] for name, column in step.items()}  # type: ignore[index]
        if indices.size:
            _place(int(indices.min()), len(self))
            _place(int(indices.max()), len(self))
        return self._source.read(indices.astype(np.int64) % max(1, len(self)))

    def __getitems__(self, indices: Sequence[int]) -> list[dict[str, Any]]:
        return split_rows(self[indices])

    def batches(
        self,
        size: int,
        *,
        seed: int = 0,
        epochs: int = 1,
        drop_last: bool = False,
        episodes: range | None = None,
        window: int = 0,
    ) -> Sequence[Steps]:
        """Returns shuffled batches, which hold every step once in each epoch.

        Args:
            seed: Fixes the order, which is another in each epoch.
            drop_last: Leaves out each epoch's last batch if it is short.
            episodes: Takes only the steps of these consecutive episodes, as for a train split.
            window: The most steps that are held and shuffled together; 0 is about 128 MiB of them.
        """
        size, epochs = operator.index(size), operator.index(epochs)
        if size < 1 or epochs < 1:
            raise InputError(f"size and epochs must be at least 1, not {size} and {epochs}")
        steps = range(len(self)) if episodes is None else self._source.steps_of(episodes)
        order = {"from": steps.start, "to": steps.stop, "window": window, "seed": check_seed(seed)}
        return _Batches(self._source, order, size, epochs, drop_last)


class _Source:
    """What a dataset, its episodes and its batches read from."""

    def __init__(self, facts: dict[str, Any], options: dict[str, Any], columns: Iterable[str]) -> None:
        same = {"episodes": facts["episodes"], "checksum": facts["checksum"]}
        self.handle = _Reopening(partial(_reopen, path=facts["path"], same=same, **options), facts["handle"])
        self.facts = facts
        self.planes = tuple(
            Plane(**{**each, "shape": tuple(each["shape"])}) for each in facts["planes"] or ()
        )
        self.layout = Layout(columns, facts["players"], facts["actions"], sum(p.size for p in self.planes))

    def read(self, steps: NDArray[np.int64]) -> Steps:
        return self.layout.read(self.handle(), steps, len(steps))

    def shuffle(self, order: dict[str, int]) -> int:
        return int(self.handle().call("shuffle", **order))

    def steps_of(self, episodes: range) -> range:
        count = self.facts["episodes"]
        if not isinstance(episodes, range) or episodes.step != 1:
            raise InputError("episodes must be a range of consecutive episodes, such as range(900)")
        if not 0 <= episodes.start <= episodes.stop <= count:
            raise InputError(f"the dataset has {count:,} episodes, so not those of {episodes}")
        if not episodes:
            return range(0)
        first, last = (self.handle().call("episode", place=episodes[end])["steps"] for end in (0, -1))
        return range(first[0], last[1])


def _reopen(**request: object) -> int:
    return int(library().call("load", **request)["handle"])


class _Episodes(_Numbered[Episode]):
    def __init__(self, source: _Source) -> None:
        self._source = source

    def __len__(self) -> int:
        return int(self._source.facts["episodes"])

    def _read(self, place: int) -> Episode:
        found = self._source.handle().call("episode", place=place)
        views = [np.frombuffer(base64.b64decode(view), np.uint8) for view in found["final_observations"]]
        episode: Episode = found | {
            "rule_options": dict(found["rule_options"] or ()),
            "returns": [float(text) for text in found["returns"]],
            "final_observations": np.stack(views),
            "tags": [tuple(tag) for tag in found["tags"]],
            "steps": self._source.read(np.arange(*found["steps"], dtype=np.int64)),
        }
        return episode


class _Batches(_Numbered[Steps]):
    def __init__(
        self, source: _Source, order: dict[str, int], size: int, epochs: int, drop_last: bool
    ) -> None:
        self._layout, self._shuffler = source.layout, _Reopening(partial(source.shuffle, order))
        self._steps, self._size, self._epochs = order["to"] - order["from"], size, epochs
        self._per_epoch = (self._steps + (0 if drop_last else size - 1)) // size

    def __len__(self) -> int:
        return self._epochs * self._per_epoch

    def _read(self, place: int) -> Steps:
        epoch, batch = divmod(place, self._per_epoch)
        position = batch * self._size
        start = np.array([epoch, position], np.int64)
        return self._layout.read(self._shuffler(), start, min(self._size, self._steps - position))


def load(
    path: str | os.PathLike[str],
    *,
    columns: Iterable[str] | None = None,
    skip_damaged: bool = False,
    cache: int = 256,
) -> Dataset:
    """Opens a dataset, one of its shards, or the games of a run or a league, and checks every checksum.

    Args:
        columns: The keys of gry.Steps that steps are to have; by default, all.
        skip_damaged: Loads the intact shards of a damaged dataset, and warns of the rest.
        cache: MiB of decompressed blocks that each process keeps for random access.
    """
    return Dataset(path, columns=columns, skip_damaged=skip_damaged, cache=cache)


def label(
    dataset: str | os.PathLike[str] | Dataset,
    agent: Agent,
    *,
    out: str | os.PathLike[str],
    seed: int = 0,
    workers: int = 0,
    progress: Progress | None = None,
) -> Labelling:
    """Copies a dataset to the new folder out, with the agent's policies and values, as `gry label` does."""
    path = os.fspath(dataset.path if isinstance(dataset, Dataset) else dataset)
    game = describe(dataset=path)
    options = {"dataset": path, "out": os.fspath(out), "seed": check_seed(seed), "workers": workers}
    result: Labelling = run_job("label", game, [agent], progress, **options)
    if result["labelled"] < result["steps"]:
        missing = f"{result['steps'] - result['labelled']:,} of the {result['steps']:,} steps"
        warn(f"{result['agent']} does not cover {missing}, which have no label")
    return result
