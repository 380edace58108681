"""Plays one of gry's agents against an outside engine at equal time, from a set of openings.

Reports the score with its interval, and each side's measured time a move. Exits with status 1 if
those times differ by more than a tenth, or a game was forfeited, or a move was not the agent's own.
"""

import argparse
import sys
from pathlib import Path
from typing import Any

from harness import build_gry, gry_json

MAX_TIME_RATIO = 1.1


def describe_score(pair: dict[str, Any]) -> str:
    interval = f"95% interval {pair['score_low']:.3f} to {pair['score_high']:.3f}"
    return (
        f"{pair['a']} against {pair['b']}\n"
        f"{pair['wins']} wins, {pair['draws']} draws, {pair['losses']} losses, "
        f"{pair['truncated']} truncated\n"
        f"score {pair['score']:.3f}, {interval}, over {pair['rated_games']} rated games"
    )


def describe_timing(timing: dict[str, Any]) -> str:
    parts = [
        f"{1000 * timing['seconds_per_whole_move']:.2f} ms a move over {timing['whole_moves']:,} moves",
        f"{timing['overruns']:,} overruns",
    ]
    if "mean_depth" in timing:
        parts.append(f"depth {timing['mean_depth']:.1f}")
    if "nodes_per_second" in timing:
        parts.append(f"{timing['nodes_per_second']:,.0f} nodes a second")
    return f"{timing['agent']}: {', '.join(parts)}"


def faults(result: dict[str, Any]) -> list[str]:
    """Returns the reasons why the score is not one of the two agents at equal time."""
    found = [f"{f['agent']} forfeited {f['games']} games: {f['reason']}" for f in result["forfeits"]]
    for timing in result["timings"]:
        if timing["fallbacks"]:
            found.append(f"scripted chose {timing['fallbacks']} moves for {timing['agent']}, which was late")
    (least, faster), (most, slower) = sorted(
        (timing["seconds_per_whole_move"], timing["agent"]) for timing in result["timings"]
    )
    if most > MAX_TIME_RATIO * least:
        found.append(
            f"the measured times differ by more than a tenth: {slower} took {1000 * most:.2f} ms a move, "
            f"and {faster} {1000 * least:.2f}"
        )
    return found


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("game")
    parser.add_argument("agent", help="the agent whose score is reported")
    parser.add_argument("opponent", help="any agent's name, such as hub:cmd=PROGRAM")
    parser.add_argument("--openings", type=Path, required=True, help="FEN lines or PDN")
    parser.add_argument("--games", type=int, default=1000)
    parser.add_argument("--move-time", type=float, default=0.01, help="seconds for each side's whole move")
    parser.add_argument("--workers", type=int, default=1, help="games at once; at most one for each core")
    parser.add_argument("--seed", type=int, default=1)
    parser.add_argument(
        "--out", type=Path, help="keep the league and its games here; name it again to resume"
    )
    parser.add_argument("--gry", type=Path, help="the binary to use (default: build the checkout)")
    options = parser.parse_args()

    result = gry_json(
        options.gry.resolve() if options.gry else build_gry(),
        *("league", options.game, "--agent", options.agent, "--agent", options.opponent),
        *("--openings", options.openings, "--games", options.games, "--move-time", options.move_time),
        *("--workers", options.workers, "--seed", options.seed),
        *(("--out", options.out, "--record") if options.out else ()),
    )
    if len(result["pairs"]) != 1:
        raise SystemExit(f"{options.out} also holds other agents' games; give each match its own folder")
    print(describe_score(result["pairs"][0]))
    for timing in result["timings"]:
        print(describe_timing(timing))
    found = faults(result)
    for fault in found:
        print(f"not a fair match: {fault}")
    if not found:
        print("the measured times are within a tenth, and no game was forfeited")
    return 1 if found else 0


if __name__ == "__main__":
    sys.exit(main())
