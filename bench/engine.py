"""Trains the engine's network from scratch with the defaults, and prints how strong it is.

Run it on an idle machine: python bench/engine.py rules minute
"""

import argparse
import json
import sys
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from typing import Any

from harness import build_gry, gry_json, scratch_folder, verdict
from match import describe_score, describe_timing, faults

PRESETS = (
    *("warcaby", "checkers", "international", "brazilian", "canadian", "russian"),
    *("pool", "italian", "spanish", "czech", "thai", "turkish"),
)
# Each fixes some options, and the seed draws the others.
RANDOM_RULES = ("capture=huff", "lines=straight", "capture=forced", "capture=optional", "size=10")
NODES = 2000


def draw_rules(binary: Path, fixed: str, seed: int) -> str:
    """Returns the name of the rules of one episode of rules=random."""
    folder = scratch_folder()
    game = f"warcaby:rules=random,{fixed}"
    gry_json(binary, "selfplay", game, "--agent", "random", "--episodes", 1, "--seed", seed, "--out", folder)
    rows = scratch_folder() / "steps.jsonl"
    gry_json(binary, "export", folder, "--format", "jsonl", "--out", rows)
    return str(json.loads(rows.read_text().splitlines()[0])["rules"])


def train(binary: Path, game: str, time: str, workers: int) -> Path:
    run = scratch_folder()
    gry_json(binary, "train", game, "--algo", "nnue", "--for", time, "--workers", workers, "--out", run)
    return run


def beats_material(binary: Path, game: str, workers: int) -> bool:
    run = train(binary, game, "2m", workers)
    agents = ("--agent", f"{run}:nodes={NODES}", "--agent", f"engine:net=none,nodes={NODES}")
    pair = gry_json(binary, "league", game, *agents, "--games", 200, "--workers", workers)["pairs"][0]
    print(f"{game}: {describe_score(pair).splitlines()[-1]}", flush=True)
    return float(pair["score"]) >= 0.65


def beats_alphabeta(binary: Path, openings: Path, workers: int) -> bool:
    """Gives the engine as much time as the opponent takes to finish its depth."""
    run, opponent = train(binary, "checkers", "1m", workers), "alphabeta:depth=8"

    def play(games: int, seconds: float) -> dict[str, Any]:
        agents = ("--agent", f"{run}:time={seconds:.5f}", "--agent", opponent)
        flags = ("--openings", openings, "--games", games, "--workers", workers)
        return gry_json(binary, "league", "checkers", *agents, *flags)

    trial = 0.003
    taken = {t["agent"] == opponent: t["seconds_per_whole_move"] for t in play(100, trial)["timings"]}
    result = play(1000, trial * taken[True] / taken[False])
    print(
        describe_score(result["pairs"][0]),
        *map(describe_timing, result["timings"]),
        *faults(result),
        sep="\n",
    )
    return float(result["pairs"][0]["score"]) >= 0.9 and not faults(result)


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument(
        "rows", nargs="+", help="rules (every preset and five random sets), minute, or a game"
    )
    parser.add_argument("--openings", type=Path, help="checkers openings, for the row minute")
    parser.add_argument("--workers", type=int, default=2)
    parser.add_argument("--at-once", type=int, default=1, help="games to train side by side")
    parser.add_argument("--gry", type=Path, help="the binary to use (default: build the checkout)")
    options = parser.parse_args()
    if "minute" in options.rows and not options.openings:
        parser.error("the row minute needs --openings")
    binary, targets = options.gry.resolve() if options.gry else build_gry(), {}
    for row in options.rows:
        if row == "minute":
            targets[row] = beats_alphabeta(binary, options.openings, options.workers)
            continue
        games = [row]
        if row == "rules":
            games = [*PRESETS, *(draw_rules(binary, fixed, seed) for seed, fixed in enumerate(RANDOM_RULES))]
        with ThreadPoolExecutor(options.at_once) as pool:
            met = pool.map(lambda game: beats_material(binary, game, options.workers), games)
            targets.update(zip(games, met, strict=True))
    return verdict(targets)


if __name__ == "__main__":
    sys.exit(main())
