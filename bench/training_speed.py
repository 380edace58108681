"""Compares training on checkers with another build: its speed, and its strength after the same steps."""

import argparse
import statistics
import sys
from pathlib import Path
from typing import Any

from harness import build_gry, gry_json, gry_measured, scratch_folder, unevaluated_config, verdict

# By algorithm: the steps of a run, and the speed-up wanted.
ALGORITHMS = {"ppo": (4_000_000, 1.4), "alphazero": (400_000, 1.5)}


def train(binary: Path, algorithm: str, seed: int) -> dict[str, Any]:
    flags = ["--algo", algorithm, "--steps", ALGORITHMS[algorithm][0], "--seed", seed]
    run = gry_measured(
        binary, "train", "checkers", *flags, "--config", unevaluated_config(), "--out", scratch_folder()
    )
    return run | {"rate": run["steps"] / run["seconds"], "cores": run["cpu_seconds"] / run["wall_seconds"]}


def score(binary: Path, run: str, opponent: str, seed: int) -> float:
    flags = ["--games", 2000, "--opening", 6, "--seed", seed]
    league = gry_json(binary, "league", "checkers", "--agent", run, "--agent", opponent, *flags)
    pair = league["pairs"][0]
    return float(pair["score"] if pair["a"] == run else 1 - pair["score"])


def compare(baseline: Path, checkout: Path, algorithm: str, seeds: int) -> dict[str, bool]:
    ratios, cores, olds, news = [], [], [], []
    for seed in range(1, seeds + 1):
        old, new = train(baseline, algorithm, seed), train(checkout, algorithm, seed)
        for name, run in ("baseline", old), ("checkout", new):
            print(
                f"{algorithm} seed {seed}, {name}: {run['rate']:,.0f} steps/s on {run['cores']:.2f} cores,",
                f"{score(checkout, run['out'], 'scripted', seed):.3f} against scripted",
                flush=True,
            )
        ratios.append(new["rate"] / old["rate"])
        cores.append(new["cores"])
        olds.append(old["out"])
        news.append(new["out"])
    # Every network meets every one of the other build, so that no one pairing's luck decides.
    table = [[score(checkout, a, b, i * seeds + j) for j, b in enumerate(olds)] for i, a in enumerate(news)]
    scores = [round(statistics.mean(row), 3) for row in table]
    variance = statistics.variance(scores) + statistics.variance(
        map(statistics.mean, zip(*table, strict=True))
    )
    ratio, busy = statistics.median(ratios), statistics.median(cores)
    mean, error = statistics.mean(scores), (variance / seeds) ** 0.5
    print(
        f"{algorithm}: {ratio:.2f} times as fast ({min(ratios):.2f} to {max(ratios):.2f}) on {busy:.2f} cores"
    )
    print(f"{algorithm}: {mean:.3f} ± {error:.3f} against the baseline's networks, from {scores}")
    return {
        f"{algorithm}'s speed": ratio >= ALGORITHMS[algorithm][1],
        f"{algorithm}'s busy cores": busy >= 1.85,
        f"{algorithm}'s strength": mean + 2 * error >= 0.5,
    }


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("baseline", type=Path, help="the other build's binary")
    parser.add_argument("--algo", choices=list(ALGORITHMS), action="append")
    parser.add_argument("--seeds", type=int, default=3, help="at least 2")
    args = parser.parse_args()
    if args.seeds < 2:
        parser.error("--seeds must be at least 2, for a standard error")
    checkout = build_gry()
    targets: dict[str, bool] = {}
    for algorithm in args.algo or ALGORITHMS:
        targets |= compare(args.baseline.resolve(), checkout, algorithm, args.seeds)
    return verdict(targets)


if __name__ == "__main__":
    sys.exit(main())
