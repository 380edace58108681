"""Plays a match of international through `gry hub`, with pydraughts as the GUI and the referee.

A searching agent meets a random one, each a process of `gry hub` behind
pydraughts' Hub client, with colours alternating and every kind of limit in
turn. The check fails on a move that pydraughts holds illegal, a line that it
does not expect, an engine that does not quit, or a match that the searcher does
not win. Needs Go, and the package pydraughts:

    python bench/hub_check.py [--games 10]
"""

import argparse
import logging
from itertools import cycle
from pathlib import Path

from draughts import WHITE, Board
from draughts.engine import HubEngine, Limit
from harness import build_gry

LIMITS = [Limit(movetime=5), Limit(time=300), Limit(time=60, inc=2), Limit(depth=4), Limit(nodes=10_000)]


class Unexpected(logging.Handler):
    """Turns pydraughts' warnings about the protocol into failures."""

    def emit(self, record: logging.LogRecord) -> None:
        raise SystemExit(record.getMessage())


def start(gry: Path, agent: str, seed: int) -> HubEngine:
    """Starts an engine, and takes it through the handshake."""
    engine = HubEngine([str(gry), "hub", "--agent", agent, "--seed", str(seed)])
    if engine.id.get("name") != "gry" or "normal" not in engine.variants:
        raise SystemExit(f"unexpected handshake: {engine.id}, {engine.variants}")
    engine.configure({"variant": "normal"})
    engine.init()
    engine.ping()
    return engine


def play(white: HubEngine, black: HubEngine) -> Board:
    """Plays a game to its end. The client raises an error at an illegal move."""
    board, limits = Board(), cycle(LIMITS)
    while not board.is_over():
        engine = white if board.turn == WHITE else black
        ponder = len(board.move_stack) % 7 == 3
        board.push(engine.play(board, next(limits), ponder).move)
        if ponder:
            engine.ponderhit()
    return board


def main() -> None:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("--games", type=int, default=10)
    args = parser.parse_args()
    logging.getLogger("pydraughts").addHandler(Unexpected(logging.WARNING))

    gry, points, moves = build_gry(), 0.0, 0
    for game in range(args.games):
        engines = [start(gry, agent, game) for agent in ("alphabeta:depth=4", "random")]
        searcher_is_white = game % 2 == 0
        white, black = engines if searcher_is_white else engines[::-1]
        board = play(white, black)
        score = float((board.winner() == WHITE) == searcher_is_white) if board.winner() else 0.5
        points, moves = points + score, moves + len(board.move_stack)
        print(f"game {game + 1}: {len(board.move_stack)} moves, the searcher scores {score:g}")
        for engine in engines:
            engine.quit()
            engine.p.communicate(timeout=10)
            if engine.p.returncode != 0:
                raise SystemExit(f"gry hub exited with status {engine.p.returncode}")
    print(f"{moves} legal moves; the searcher scored {points:g} of {args.games}")
    if points <= args.games / 2:
        raise SystemExit("the searcher did not win the match")


if __name__ == "__main__":
    main()
