"""A game's state, with OpenSpiel's method names, and batches of states."""

import json
import operator
import zlib
from collections.abc import Iterable, Iterator
from typing import Any, ClassVar, SupportsIndex, overload

import numpy as np
from numpy.typing import ArrayLike, DTypeLike, NDArray

from gry import _library, _pictures, _slots
from gry._arguments import Selection, check_fen, flags, indexes, whole_number, whole_numbers
from gry._errors import IllegalActionError, InputError
from gry._game import Game, describe, identity, info
from gry._library import Arrays, Handle, library, seed_or_random
from gry._slots import FAILED, Slot, slots

_FORMAT = 1
_SPECTATOR = -1
_NO_ARRAYS = Arrays([])
_new = object.__new__


class State:
    """A game in progress, secrets included. It holds no random source: chance is a player.

    Args:
        game: A name as on the command line, such as "warcaby:size=10".
        fen: A draughts position to start from. The side to move takes seat 0.
    """

    CHANCE: ClassVar[int] = -1
    TERMINAL: ClassVar[int] = -4

    __slots__ = ("__weakref__", "_game", "_player", "_shared", "_slot")
    _game: Game
    _player: int
    _slot: Slot
    _shared: bool  # copy on write: a clone shares its slot until either state moves

    def __init__(self, game: str | Game, fen: str | None = None) -> None:
        self._load(_replay(info(game), [{"fen": check_fen(fen)}]), 0)

    def _load(self, states: "States", index: int) -> "State":
        """Makes this a copy of one of a batch, in a new slot."""
        slot = Slot(slots())
        self._player = states._handle.call("extract_state", index=index, slot=slot.number)
        self._game, self._slot, self._shared = states.game, slot, False
        return self

    def _live(self) -> Slot:
        """Returns the slot, which after a fork is a new one."""
        if self._slot.table.inherited:
            self._load(_replay(self._game, self._slot.table.records(f"slot {self._slot.number}")), 0)
        return self._slot

    def _read(self, field: int, seat: int = 0) -> tuple[_slots.Buffer, int]:
        slot = self._live()
        return slot.table.read(slot.number, field, seat)

    @property
    def game(self) -> Game:
        return self._game

    def clone(self) -> "State":
        """Returns an independent copy."""
        clone = _new(State)
        self._shared = clone._shared = True
        clone._game, clone._slot, clone._player = self._game, self._slot, self._player
        return clone

    def child(self, action: SupportsIndex) -> "State":
        """Returns the state after an action or a chance outcome, and leaves this one as it is."""
        child = _new(State)
        child._game, child._slot, child._shared = self._game, self._live(), True
        child.apply_action(action)
        return child

    def apply_action(self, action: SupportsIndex) -> None:
        """Plays an action or a chance outcome. An illegal one raises, and changes nothing."""
        if type(action) is not int or not 0 <= action < 0x3FFFFFFF:
            action = _check_action(action)
        source = self._slot
        if source.table.inherited:
            source = self._live()
        table = source.table
        target = Slot(table) if self._shared else source
        player = table.apply(source.number, target.number, action)
        if player == FAILED:
            table.fail(source.number)
        self._slot, self._player, self._shared = target, player, False

    def current_player(self) -> int:
        """Returns the seat to act, State.CHANCE or State.TERMINAL."""
        return self._player

    def is_terminal(self) -> bool:
        """Whether the game is over, by its rules or by truncation."""
        return self._player == State.TERMINAL

    def is_truncated(self) -> bool:
        """Whether a limit such as max_steps has ended the game before its rules did."""
        buffer, _ = self._read(_slots.TRUNCATED)
        return bool(buffer.bytes[0])

    def is_chance_node(self) -> bool:
        return self._player == State.CHANCE

    def is_player_node(self) -> bool:
        return self._player >= 0

    def num_players(self) -> int:
        return self._game.players

    def num_distinct_actions(self) -> int:
        return self._game.actions

    def legal_actions(self, player: int | None = None) -> list[int]:
        """Returns the legal actions, or at a chance node the outcomes. Another player has none."""
        if player is not None and player != self._player:
            return []
        buffer, size = self._read(_slots.LEGAL)
        return buffer.ints[: size >> 2].tolist()

    def legal_actions_mask(self, player: int | None = None) -> NDArray[np.bool_]:
        """Returns a flag for each of the game's actions. None is set unless a seat is to act."""
        if player is not None and player != self._player:
            return np.zeros(self._game.actions, np.bool_)
        buffer, size = self._read(_slots.MASK)
        return buffer.bytes[:size].astype(np.bool_)

    def chance_outcomes(self) -> list[tuple[int, float]]:
        """Returns each outcome with its probability; none unless this is a chance node."""
        values = self._floats(_slots.OUTCOMES)
        return list(zip(map(int, values[::2]), values[1::2], strict=True))

    def draw_chance(self, seed: int | None = None) -> None:
        """Plays random outcomes until this is no chance node. One seed may serve a whole game."""
        if self._player == State.CHANCE:
            states = States([self])
            states.draw_chance(seed)
            self._load(states, 0)

    def resample_from_infostate(self, player: int, seed: int | None = None) -> "State":
        """Returns a state that a seat cannot tell from this one, with all that it has not seen drawn anew."""
        return States([self]).resample_from_infostate(player, seed)[0]

    def returns(self) -> list[float]:
        """Returns the sum of each seat's rewards so far."""
        return self._floats(_slots.RETURNS)

    def rewards(self) -> list[float]:
        """Returns what each seat earned by the last action of a seat, and by the chance outcomes since."""
        return self._floats(_slots.REWARDS)

    def player_return(self, player: int) -> float:
        return self.returns()[self._seat(player)]

    def player_reward(self, player: int) -> float:
        return self.rewards()[self._seat(player)]

    def _floats(self, field: int) -> list[float]:
        buffer, size = self._read(field)
        return buffer.floats[: size >> 3].tolist()  # type: ignore[return-value]

    def _seat(self, player: int | None) -> int:
        if player is None and self._player < 0:
            raise InputError("no seat is to act, so name the player whose view you want")
        seat = self._player if player is None else whole_number(player, "a player")
        if not 0 <= seat < self._game.players:
            raise InputError(f"{self._game.name} has seats 0 to {self._game.players - 1}, not {seat}")
        return seat

    def observation_tensor(self, player: int | None = None) -> NDArray[np.uint8]:
        """Returns what a seat may know, as the environments do. The default is the seat to act."""
        buffer, size = self._read(_slots.OBSERVATION, self._seat(player))
        return buffer.bytes[:size].copy()

    def observation_string(self, player: int | None = None) -> str:
        """Shows what a seat may know. The default is the seat to act."""
        return str(self._text(self._seat(player))["text"])

    def _text(self, seat: int = _SPECTATOR) -> Any:  # noqa: ANN401
        states = States([self])
        return states._handle.call("state_text", seat=seat)

    def action_to_string(
        self, player_or_action: SupportsIndex, action: SupportsIndex | None = None, /
    ) -> str:
        """Names an action that is legal now. As in OpenSpiel, the player may come first."""
        number = whole_number(player_or_action if action is None else action, "an action")
        legal = self.legal_actions(None if action is None else whole_number(player_or_action, "a player"))
        if number not in legal:
            raise IllegalActionError(f"illegal action {number}: only what is legal now has a name")
        return str(self._text()["names"][legal.index(number)])

    def string_to_action(self, name: str) -> int:
        """Returns the legal action that has a name."""
        actions = dict(zip(self._text()["names"], self.legal_actions(), strict=True))
        if name not in actions:
            raise IllegalActionError(f"no legal action is named {name!r}; they are {list(actions)!s:.200}")
        return actions[name]

    def move_number(self) -> int:
        """Returns the number of actions and chance outcomes so far."""
        buffer, _ = self._read(_slots.MOVES)
        return buffer.ints[0]

    def history(self) -> list[int]:
        """Returns the actions and chance outcomes so far."""
        entries, actions = iter(self._record()["history"]), []
        for entry in entries:
            if entry >= 0:
                actions.append(entry)
            else:  # a resampling, and the two halves of its seed
                next(entries), next(entries)
        return actions

    def drawn_rules(self) -> str:
        """Returns the name of the rules that chance has drawn; "" if they are fixed, or not drawn yet."""
        return States([self]).drawn_rules()[0]

    def fen(self) -> str:
        """Returns a draughts position: the pieces where they stand, and the side to move."""
        return States([self]).fen()[0]

    def is_mid_move(self) -> bool:
        """Whether a draughts move of several actions is under way, which a FEN does not show."""
        return bool(self._text()["mid_move"])

    def _record(self) -> dict[str, Any]:
        return States([self])._records()[0]

    def serialize(self) -> str:
        """Returns the whole state as a line of JSON, for deserialize()."""
        content = {
            "format": _FORMAT,
            "game": self._game.name,
            "version": self._game.version,
            **self._record(),
        }
        return json.dumps({**content, "crc32": _checksum(content)}, separators=(",", ":"))

    @staticmethod
    def deserialize(game: str | Game, text: str) -> "State":
        """Returns the state of a game that serialize() wrote. A name takes the state's rules version."""
        name, game = game, info(game)
        try:
            content = json.loads(text)
            written, checksum = content["format"], content.pop("crc32")
            rules = content["game"], content["version"]
        except (TypeError, ValueError, KeyError, RecursionError):
            raise InputError(f"this is no text of State.serialize(): {text!r:.60}") from None
        if written != _FORMAT:
            raise InputError(f"the state has format {written!r}, but this gry reads format {_FORMAT}")
        if checksum != _checksum(content):
            raise InputError("the serialized state is damaged: its checksum is wrong")
        if rules != (game.name, game.version) and isinstance(name, str):
            game = describe(game=name, stored={"name": rules[0], "version": rules[1]})
        if rules != (game.name, game.version):
            raise InputError(f"the state is of {rules[0]} v{rules[1]}, not of {game.name} v{game.version}")
        return _replay(game, [{key: content.get(key) for key in ("fen", "history")}])[0]

    def __getstate__(self) -> tuple[Game, dict[str, Any]]:
        return self._game, self._record()

    def __setstate__(self, state: tuple[Game, dict[str, Any]]) -> None:
        self._load(_replay(state[0], [state[1]]), 0)

    def __copy__(self) -> "State":
        return self.clone()

    def __deepcopy__(self, memo: dict[int, Any]) -> "State":
        return self.clone()

    def __str__(self) -> str:
        """Shows what a spectator may know."""
        return str(self._text()["text"])

    def __repr__(self) -> str:
        return f"<gry.State of {self._game.name} at move {self.move_number()}>"

    def _repr_svg_(self) -> str:
        states = States([self])
        return _pictures.svg(Handle(states._handle.call("state_pictures")))


def _check_action(action: SupportsIndex) -> int:
    """ctypes would cut a large number short, and take None for 0."""
    number = whole_number(action, "an action")
    if not 0 <= number < 2**31:
        raise IllegalActionError(f"illegal action {number}: no game has it")
    return number


def _checksum(content: dict[str, Any]) -> int:
    return zlib.crc32(json.dumps(content, sort_keys=True).encode())


class States:
    """Copies of some states of one game. Each method is State's for them all, in one call into Go.

    Indexing is as in NumPy, but always copies: a number gives a State, and a slice, a mask or an
    array of numbers gives a States.
    """

    def __init__(self, states: Iterable[State]) -> None:
        given = list(states)
        if not given or not all(isinstance(state, State) for state in given):
            raise InputError("gry.States takes one or more of gry.State, as in States([State(game)] * 8)")
        game = given[0].game
        for state in given:
            _check_game(game, state.game)
        held = [state._live() for state in given]
        self._open(game, len(held), library().call("gather_states", slots=[slot.number for slot in held]))

    def _open(self, game: Game, length: int, number: int | None) -> "States":
        assert number is not None
        self._game, self._length, self._table, self._held = game, length, slots(), Handle(number)
        return self

    @property
    def _handle(self) -> Handle:
        """The Go object, which after a fork is built again. It lasts as long as this or the result does."""
        if self._table.inherited:
            self.__setstate__((self._game, self._table.records(f"list {self._held.number}")))
        return self._held

    @property
    def game(self) -> Game:
        return self._game

    def _operate(self, kind: int, *arrays: NDArray[Any], number: int = 0) -> int | None:
        handle = self._handle
        return handle.library.operate(handle.number, kind, Arrays(arrays) if arrays else _NO_ARRAYS, number)

    def _read(
        self, field: int, dtype: DTypeLike, *shape: int, seats: ArrayLike | None = None
    ) -> NDArray[Any]:
        result = np.empty((self._length, *shape), dtype)
        self._operate(_library.READ, result, *(() if seats is None else (self._seats(seats),)), number=field)
        return result

    def _seats(self, players: ArrayLike) -> NDArray[np.int64]:
        each = np.full(self._length, players) if isinstance(players, int | np.integer) else players
        return whole_numbers(each, self._length, "players")

    def __len__(self) -> int:
        return self._length

    def __iter__(self) -> Iterator[State]:
        return (self[index] for index in range(self._length))

    @overload
    def __getitem__(self, index: int | np.integer[Any]) -> State: ...
    @overload
    def __getitem__(self, index: Selection) -> "States": ...
    def __getitem__(self, index: int | np.integer[Any] | Selection) -> "State | States":
        chosen = indexes(index, self._length)
        if isinstance(index, int | np.integer):
            return _new(State)._load(self, operator.index(chosen[0]))
        return held_states(self._game, len(chosen), self._operate(_library.SELECT, chosen))

    def __setitem__(
        self, index: int | np.integer[Any] | Selection, states: "State | Iterable[State]"
    ) -> None:
        """Copies one state to every place chosen, or one to each."""
        chosen = indexes(index, self._length)
        if isinstance(states, States):
            source = states.clone()
        else:
            source = States([states] if isinstance(states, State) else states)
        _check_game(self._game, source.game)
        if len(source) not in (1, len(chosen)):
            raise InputError(f"{len(source)} states cannot fill {len(chosen)} places")
        self._handle.call("assign_states", indexes=chosen.tolist(), source=source._handle.number)

    def clone(self) -> "States":
        """Returns an independent copy."""
        return held_states(self._game, self._length, self._operate(_library.CLONE))

    def child(self, actions: ArrayLike, where: ArrayLike | None = None) -> "States":
        """Returns the states after apply_action(), and leaves these as they are."""
        children = self.clone()
        children.apply_action(actions, where)
        return children

    def apply_action(self, actions: ArrayLike, where: ArrayLike | None = None) -> None:
        """Plays an action or a chance outcome in each state, or in those whose flag in where is set.

        If any is illegal, no state moves.
        """
        moving = () if where is None else (flags(where, self._length),)
        self._operate(_library.STEP, whole_numbers(actions, self._length, "actions"), *moving)

    def sample_actions(self, seed: int | None = None) -> NDArray[np.int64]:
        """Returns for each state a random legal action, an outcome by its probability, or at the end -1."""
        actions = np.empty(self._length, np.int64)
        self._operate(_library.SAMPLE, actions, number=seed_or_random(seed))
        return actions

    def draw_chance(self, seed: int | None = None) -> None:
        """Plays random outcomes until no state is a chance node. Each state has its own luck."""
        self._operate(_library.CHANCE, number=seed_or_random(seed))

    def resample_from_infostate(self, player: ArrayLike, seed: int | None = None) -> "States":
        """Returns copies in which all that a seat has not seen is drawn anew. Give one seat, or one each."""
        copies = self.clone()
        copies._operate(_library.RESAMPLE, self._seats(player), number=seed_or_random(seed))
        return copies

    def current_player(self) -> NDArray[np.int32]:
        return self._read(_slots.PLAYER, np.int32)

    def is_terminal(self) -> NDArray[np.bool_]:
        return np.equal(self.current_player(), State.TERMINAL)

    def is_truncated(self) -> NDArray[np.bool_]:
        return self._read(_slots.TRUNCATED, np.bool_)

    def is_chance_node(self) -> NDArray[np.bool_]:
        return np.equal(self.current_player(), State.CHANCE)

    def move_number(self) -> NDArray[np.int32]:
        return self._read(_slots.MOVES, np.int32)

    def legal_actions_mask(self) -> NDArray[np.bool_]:
        return self._read(_slots.MASK, np.bool_, self._game.actions)

    def observation_tensor(self, player: ArrayLike | None = None) -> NDArray[np.uint8]:
        """Takes one seat, or one each. The default is the seat to act, and gives zeros where none is."""
        return self._read(_slots.OBSERVATION, np.uint8, self._game.observation_size, seats=player)

    def returns(self) -> NDArray[np.float64]:
        return self._read(_slots.RETURNS, np.float64, self._game.players)

    def rewards(self) -> NDArray[np.float64]:
        return self._read(_slots.REWARDS, np.float64, self._game.players)

    def drawn_rules(self) -> list[str]:
        return list(self._handle.call("state_variants"))

    def fen(self) -> list[str]:
        return list(self._handle.call("state_fens"))

    def _records(self) -> list[dict[str, Any]]:
        return list(self._handle.call("state_records"))

    def __getstate__(self) -> tuple[Game, list[dict[str, Any]]]:
        return self._game, self._records()

    def __setstate__(self, state: tuple[Game, list[dict[str, Any]]]) -> None:
        game, records = state
        self._open(game, len(records), library().call("replay_states", game=identity(game), records=records))

    def __copy__(self) -> "States":
        return self.clone()

    def __deepcopy__(self, memo: dict[int, Any]) -> "States":
        return self.clone()

    def __repr__(self) -> str:
        return f"<gry.States: {self._length} of {self._game.name}>"


def held_states(game: Game, length: int, number: int | None) -> States:
    """Takes over a list of states that Go has made."""
    return _new(States)._open(game, length, number)


def _replay(game: Game, records: list[dict[str, Any]]) -> States:
    states = _new(States)
    states.__setstate__((game, records))
    return states


def _check_game(game: Game, other: Game) -> None:
    if other is not game and (other.name, other.version) != (game.name, game.version):
        raise InputError(f"a batch of {game.name} cannot hold a state of {other.name}")
