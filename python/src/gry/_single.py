"""One game, as the Gymnasium and PettingZoo environments share it."""

import operator
import secrets
from collections.abc import Mapping
from typing import Any, SupportsIndex

import numpy as np

from gry._backend import Backend, Settings
from gry._errors import Error, IllegalActionError, InputError, ResetNeededError
from gry._game import episode_seed
from gry._library import RESET, STEP, Arrays, check_seed
from gry._pickles import formerly

_MAX_SKIPS = 1000


class SingleGame(Backend):
    """Its arrays are held by seat, and each operation overwrites them."""

    def __init__(self, settings: Settings) -> None:
        super().__init__(settings)
        self.seed: int | None = None  # of the episode; None while there is none
        self._run_seed: int | None = None
        self._episodes = 0
        self._history: list[bytes] = []  # each step's actions

    def _allocate(self) -> Arrays:
        players = self.game.players
        self._actions = np.zeros(players, np.int32)
        self.observations = np.zeros((players, self.game.observation_size), np.uint8)
        self.masks = np.zeros((players, self.game.actions), np.int8)
        self.rewards = np.zeros(players, np.float64)
        self._status = np.zeros(4, np.int32)
        return Arrays([self._actions, self.observations, self.masks, self.rewards, self._status])

    def __deepcopy__(self, memo: dict[int, Any]) -> "SingleGame":
        with self.lock():
            memo[id(self._history)] = list(self._history)  # far quicker than a deep copy
            return super().__deepcopy__(memo)

    def _copy_arrays(self, original: "SingleGame") -> None:
        self.observations[:], self.masks[:] = original.observations, original.masks

    def _operate(self, kind: int, seed: int = 0) -> None:
        super()._operate(kind, seed)
        seat, terminated, truncated, self._still_in = self._status.tolist()
        self.seat: int = seat
        self.terminated, self.truncated = bool(terminated), bool(truncated)

    def cut_off(self, seat: int) -> bool:
        """Whether a truncation has stopped a seat that would have played the next round."""
        return bool(self._still_in >> seat & 1)

    def _reopen(self) -> None:
        self._expected = self.observations
        super()._reopen()

    def _restore(self) -> None:
        seed, self.seed = self.seed, None
        if seed is None:
            return
        try:
            self._operate(RESET, seed)
            for actions in self._history:
                self._actions[:] = np.frombuffer(actions, np.int32)
                self._operate(STEP)
        except (IllegalActionError, ResetNeededError):
            return
        # An opponent that does not repeat itself leaves this copy in need of a reset.
        shown = self.seat if self.settings.mode == "single" else slice(None)
        if np.array_equal(self.observations[shown], self._expected[shown]):
            self.seed = seed

    def need_episode(self) -> None:
        if self.seed is None:
            raise ResetNeededError("no episode is under way; call reset()")

    def reset(self, seed: int | None) -> None:
        if seed is not None:
            self._run_seed, self._episodes = check_seed(seed), 0
        elif self._run_seed is None:
            self._run_seed = secrets.randbits(64)
        self.seed, self._history = None, []
        for _ in range(_MAX_SKIPS):
            seed = episode_seed(self._run_seed, self._episodes) if self._episodes else self._run_seed
            self._episodes += 1
            self._operate(RESET, seed)
            if not (self.terminated or self.truncated):
                self.seed = seed
                return
        raise InputError(f"{_MAX_SKIPS} episodes of {self.game.name} in a row ended before your first turn")

    def step(self, actions: Mapping[int, SupportsIndex]) -> list[int]:
        """Plays the seats' actions, and returns the seats whose action was replaced."""
        self.need_episode()
        given = {seat: self._check(action) for seat, action in actions.items()}
        for seat, action in given.items():
            self._actions[seat] = action
        seed, self.seed = self.seed, None  # and so it stays if the step fails halfway
        try:
            self._operate(STEP)
        except Error as error:
            if isinstance(error, IllegalActionError | ResetNeededError):
                self.seed = seed
            raise
        self._history.append(self._actions.tobytes())
        replaced = [seat for seat, action in given.items() if self._actions[seat] != action]
        if replaced:
            self._note_illegal()  # which raises where warnings are errors
        self.seed = seed
        return replaced

    def _check(self, action: SupportsIndex) -> int:
        try:
            number = operator.index(action)
        except TypeError:
            raise InputError(f"an action is one whole number, not {action!r:.60}") from None
        if not 0 <= number < self.game.actions:
            raise IllegalActionError(
                f"{self.game.name} has actions 0 to {self.game.actions - 1}, not {number}"
            )
        return number


formerly("gry._table", "Table", SingleGame)
