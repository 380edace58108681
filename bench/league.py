"""Checks gry league: search depths in order, speed on two workers, kills, and rating at scale.

Needs two idle cores and Linux or macOS, and takes about three minutes. Exits with status 1 if a
target is missed.
"""

import argparse
import itertools
import re
import statistics
import subprocess
import sys
import time
from pathlib import Path
from typing import Any

from harness import ROOT, build_gry, gry_json, scratch_folder

DEPTHS = [f"alphabeta:depth={depth}" for depth in (6, 4, 2)]
MIN_SPEEDUP, MAX_RATING_SECONDS = 1.8, 10


def league(*agents: object) -> list[str]:
    return ["league", "checkers", *(f"--agent={agent}" for agent in agents)]


def depths_are_apart(gry: Path, games: int, training: str) -> bool:
    run = scratch_folder() / "network"
    gry_json(gry, "train", "checkers", "--for", training, "--out", run)
    result = gry_json(gry, *league("random", *DEPTHS, run), "--games", games)
    ratings = {rating["agent"]: rating for rating in result["ratings"]}
    for agent, rating in ratings.items():
        print(f"{Path(agent).name:<18} {rating['elo']:+5.0f} ({rating['low']:+.0f} to {rating['high']:+.0f})")
    return all(ratings[a]["low"] > ratings[b]["high"] for a, b in itertools.pairwise([*DEPTHS, "random"]))


def speedup(gry: Path, games: int) -> float:
    """Returns the median of three alternating rounds."""
    ratios = []
    for _ in range(3):
        seconds = []
        for workers in (1, 2):
            start = time.perf_counter()
            gry_json(gry, *league(*DEPTHS[:2]), "--games", games, "--workers", workers)
            seconds.append(time.perf_counter() - start)
        ratios.append(seconds[0] / seconds[1])
        print(f"games a second: {games / seconds[0]:.1f} on one worker, {games / seconds[1]:.1f} on two")
    print(f"two workers are {statistics.median(ratios):.2f} times as fast")
    return statistics.median(ratios)


def kills_change_nothing(gry: Path, games: int) -> bool:
    """Kills a recording league ever later until it finishes, and compares it with one left alone."""
    command = [*league("random", "scripted", *DEPTHS[1:]), "--games", str(games), "--record", "--out"]

    def finish(out: Path, workers: int) -> list[Any]:
        result = gry_json(gry, *command, out, "--workers", workers)
        return [result["ratings"], result["pairs"], gry_json(gry, "verify", result["dataset"])["digest"]]

    out, kills = scratch_folder(), 0
    while True:
        try:
            subprocess.run([gry, *command, out], capture_output=True, timeout=0.1 + 0.4 * kills, check=True)
            break
        except subprocess.TimeoutExpired:
            kills += 1
    same = finish(out, 2) == finish(scratch_folder(), 1)
    print(f"after {kills} kills, the ratings, pairs and dataset are {'the same' if same else 'different'}")
    return same and kills > 0


def rating_seconds() -> float:
    command = ["go", "test", "./selfplay/league", "-run=^$", "-bench=RatingAMillionGames", "-benchtime=3x"]
    output = subprocess.run(command, cwd=ROOT, capture_output=True, text=True, check=True).stdout
    nanoseconds, games = re.findall(r"(\d+) ns/op\s+(\d+) games", output)[0]
    print(f"reading, rating and reporting {int(games):,} games of 200 agents: {int(nanoseconds) / 1e9:.2f} s")
    return int(nanoseconds) / 1e9


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--games", type=int, default=200, help="games for each pairing")
    parser.add_argument("--training", default="20s", help="how long to train the network")
    options = parser.parse_args()
    gry = build_gry()
    targets = {
        "depths apart": depths_are_apart(gry, options.games, options.training),
        "speed on two workers": speedup(gry, options.games) >= MIN_SPEEDUP,
        "kills": kills_change_nothing(gry, 2 * options.games),
        "time of rating": rating_seconds() < MAX_RATING_SECONDS,
    }
    missed = [name for name, met in targets.items() if not met]
    print(f"missed: {', '.join(missed)}" if missed else "all targets met")
    return 1 if missed else 0


if __name__ == "__main__":
    sys.exit(main())
