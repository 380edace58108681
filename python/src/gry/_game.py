"""What a game declares, and the presets."""

import copy
import functools
import math
from dataclasses import dataclass, field
from typing import Any, NamedTuple, TypeVar

import gymnasium
import numpy as np
from numpy.typing import NDArray

from gry._arguments import whole_number
from gry._errors import InputError
from gry._library import check_seed, library

_Scalar = TypeVar("_Scalar", bound=np.generic)


@dataclass(frozen=True, kw_only=True)
class Plane:
    """A named part of an observation, whose bytes go from 0 to max."""

    name: str
    shape: tuple[int, ...]
    max: int
    help: str = ""

    @property
    def size(self) -> int:
        return math.prod(self.shape)


@dataclass(frozen=True, kw_only=True, eq=False)
class Symmetry:
    """Index maps to a state's image, which has the same values.

    The image is observed as observations[..., observation]. Its masks and policies are masks[..., action].
    """

    name: str
    observation: NDArray[np.int64] = field(repr=False)
    action: NDArray[np.int64] = field(repr=False)


@dataclass(frozen=True, kw_only=True)
class Game:
    """A rule set, as gry.info returns it. It may be given wherever a game's name may."""

    name: str
    version: int
    players: int
    actions: int
    max_steps: int
    return_scale: float
    chance: bool
    hidden: str
    zero_sum: bool = field(default=False, repr=False, compare=False)
    draws_rules: bool = field(default=False, repr=False, compare=False)
    planes: tuple[Plane, ...] = field(repr=False)
    rules: tuple[str, ...] = field(repr=False)
    # The text of any rule file, so that a copy in another process needs no file.
    files: dict[str, str] = field(default_factory=dict, repr=False, compare=False)

    @property
    def observation_size(self) -> int:
        return sum(plane.size for plane in self.planes)

    def split(self, observations: NDArray[_Scalar]) -> dict[str, NDArray[_Scalar]]:
        """Returns the planes of an observation, or of a batch of them, each in its shape."""
        self._check(observations)
        planes, start = {}, 0
        for plane in self.planes:
            part = observations[..., start : start + plane.size]
            planes[plane.name] = part.reshape(*observations.shape[:-1], *plane.shape)
            start += plane.size
        return planes

    @property
    def has_board(self) -> bool:
        return _geometry(self).board is not None

    @property
    def board_shape(self) -> tuple[int, int, int]:
        """Channels, rows and columns: a channel for each board plane, and one for each other byte."""
        channels, rows, columns = self._board().shape
        return channels, rows, columns

    @property
    def board_index(self) -> NDArray[np.int64]:
        """An array of board_shape, such that observations[:, board_index] is a batch of boards."""
        return self._board().copy()

    def to_board(self, observations: NDArray[_Scalar]) -> NDArray[_Scalar]:
        """Returns an observation, or a batch of them, in board_shape."""
        self._check(observations)
        return np.take(observations, self._board(), axis=-1)

    @property
    def action_squares(self) -> NDArray[np.int64]:
        """Each action's from and to square, as row * columns + column on the mover's board, or -1."""
        return _geometry(self).squares.copy()

    @property
    def symmetries(self) -> tuple[Symmetry, ...]:
        """The symmetries of the rules, the identity first."""
        return copy.deepcopy(_geometry(self).symmetries)

    def _board(self) -> NDArray[np.int64]:
        index = _geometry(self).board
        if index is None:
            raise InputError(f"{self.name} has no board: use its flat observation, or its planes from split")
        return index

    def _check(self, observations: NDArray[Any]) -> None:
        if observations.shape[-1:] != (self.observation_size,):
            raise InputError(
                f"an observation of {self.name} has {self.observation_size} values, "
                f"but the array has the shape {observations.shape}"
            )


class _Geometry(NamedTuple):
    board: NDArray[np.int64] | None
    squares: NDArray[np.int64]
    symmetries: tuple[Symmetry, ...]


# Kept outside Game, so that it stays out of pickles.
@functools.lru_cache(maxsize=32)
def _geometry(game: Game) -> _Geometry:
    facts = library().call("geometry", game=identity(game))
    indices = functools.partial(np.array, dtype=np.int64)
    return _Geometry(
        indices(facts["index"]).reshape(facts["shape"]) if facts["shape"] else None,
        indices(facts["squares"]),
        tuple(
            Symmetry(
                name=each["name"], observation=indices(each["observation"]), action=indices(each["action"])
            )
            for each in facts["symmetries"]
        ),
    )


def info(game: str | Game) -> Game:
    """Returns the facts of a game that is named as on the command line."""
    if isinstance(game, Game):
        return game
    return describe(game=game)


def describe(**request: object) -> Game:
    facts = library().call("describe", **request)
    same = ("version", "players", "actions", "max_steps", "return_scale", "chance", "hidden")
    return Game(
        name=facts["game"],
        planes=tuple(Plane(**{**plane, "shape": tuple(plane["shape"])}) for plane in facts["planes"]),
        rules=tuple(facts["rules"] or ()),
        files=facts["files"] or {},
        zero_sum=facts["zero_sum"],
        draws_rules=facts["draws_rules"],
        **{key: facts[key] for key in same},
    )


def rule_options(rules: str) -> dict[str, str]:
    """Returns a draughts rule set fully spelt. An option that has no effect has a standard value."""
    return dict(library().call("rule_options", rules=rules))


def games() -> list[str]:
    """Returns the name of every preset."""
    return [preset["name"] for preset in library().call("presets")]


def episode_seed(seed: int, episode: int) -> int:
    """Returns the seed of an episode of a run, as in `gry selfplay --seed`."""
    if episode < 0:
        raise InputError(f"episodes count from 0, so there is no episode {episode}")
    return int(library().episode_seed(check_seed(seed), whole_number(episode, "an episode")))


def identity(game: Game) -> dict[str, Any]:
    return {"name": game.name, "version": game.version, "files": game.files}


def observation_space(game: Game) -> gymnasium.spaces.Space[Any]:
    high = np.concatenate([np.full(plane.size, plane.max, np.uint8) for plane in game.planes])
    return gymnasium.spaces.Box(np.zeros_like(high), high, dtype=np.uint8)


def register_presets() -> None:
    for preset in library().call("presets"):
        for version, name in enumerate(preset["versions"], 1):
            gymnasium.register(
                f"gry/{preset['slug']}-v{version}",
                entry_point="gry:Env",
                vector_entry_point="gry:VectorEnv",
                kwargs={"game": name},
            )
