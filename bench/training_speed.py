"""Compares training on checkers with another build: its speed, or its strength after the same steps."""

import argparse
import statistics
import sys
from pathlib import Path
from typing import Any

from harness import build_gry, gry_json, gry_measured, scratch_folder, unevaluated_config, verdict

# By algorithm: the steps of a timed run, those of a run for strength, and the speed-up wanted.
ALGORITHMS = {"ppo": (1_500_000, 5_000_000, 1.4), "alphazero": (150_000, 600_000, 1.5)}


def train(binary: Path, algorithm: str, steps: int, seed: int) -> dict[str, Any]:
    flags = ["--algo", algorithm, "--steps", steps, "--seed", seed, "--config", unevaluated_config()]
    return gry_measured(binary, "train", "checkers", *flags, "--out", scratch_folder())


def speed(builds: dict[str, Path], algorithm: str, rounds: int) -> dict[str, bool]:
    steps, _, wanted = ALGORITHMS[algorithm]
    ratios, cores = [], []
    for seed in range(1, rounds + 1):
        rates = {}
        for name, binary in builds.items():
            run = train(binary, algorithm, steps, seed)
            rates[name], busy = run["steps"] / run["seconds"], run["cpu_seconds"] / run["wall_seconds"]
            print(f"{algorithm} {name}: {rates[name]:,.0f} steps a second, {busy:.2f} cores busy", flush=True)
        ratios.append(rates["checkout"] / rates["baseline"])
        cores.append(busy)
    ratio, busy = statistics.median(ratios), statistics.median(cores)
    print(f"{algorithm}: {ratio:.2f} times the baseline ({min(ratios):.2f} to {max(ratios):.2f})")
    print(f"{algorithm}: {busy:.2f} cores busy")
    return {f"{algorithm}'s speed": ratio >= wanted, f"{algorithm}'s busy cores": busy >= 1.85}


def score(binary: Path, run: str, opponent: str) -> float:
    league = gry_json(binary, "league", "checkers", "--agent", run, "--agent", opponent, "--games", 2000)
    pair = league["pairs"][0]
    return float(pair["score"] if pair["a"] == run else 1 - pair["score"])


def strength(builds: dict[str, Path], algorithm: str, rounds: int) -> dict[str, bool]:
    """Plays without search. The checkout is weaker if it is so by two standard errors of the seeds' mean."""
    direct = []
    for seed in range(1, rounds + 1):
        runs = {
            name: train(binary, algorithm, ALGORITHMS[algorithm][1], seed)["out"]
            for name, binary in builds.items()
        }
        scripted = {name: round(score(builds["checkout"], run, "scripted"), 3) for name, run in runs.items()}
        direct.append(score(builds["checkout"], runs["checkout"], runs["baseline"]))
        print(
            f"{algorithm} seed {seed}: {direct[-1]:.3f} against the baseline's; against scripted {scripted}",
            flush=True,
        )
    mean, error = statistics.mean(direct), statistics.stdev(direct) / rounds**0.5
    print(f"{algorithm}: {mean:.3f} ± {error:.3f} against the baseline's networks")
    return {f"{algorithm}'s strength": mean + 2 * error >= 0.5}


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("measure", choices=["speed", "strength"])
    parser.add_argument("baseline", type=Path, help="the other build's binary")
    parser.add_argument("--algo", choices=list(ALGORITHMS), action="append")
    parser.add_argument("--rounds", type=int, default=3, help="one seed each; at least 2")
    args = parser.parse_args()
    builds = {"baseline": args.baseline.resolve(), "checkout": build_gry()}
    targets: dict[str, bool] = {}
    for algorithm in args.algo or ALGORITHMS:
        targets |= (speed if args.measure == "speed" else strength)(builds, algorithm, args.rounds)
    return verdict(targets)


if __name__ == "__main__":
    sys.exit(main())
