"""Exports random checkers games at two sizes, a factor of ten apart, and compares time and peak memory.

Needs Linux or macOS. At full size, Parquet needs 4 GB of temporary disk. JSON Lines and Minari
take 60 and 35 times as much, so give them fewer --steps. Exits with status 1 if a target is missed.
"""

import argparse
import shutil
import statistics
import sys
from pathlib import Path

from harness import build_gry, gry_json, gry_measured, scratch_folder, verdict

GROWTH = 10
MAX_MIB = 500
MAX_TIME_GROWTH = 11
MAX_MEMORY_GROWTH = 1.05  # a longer run meets a higher peak of garbage by chance alone


def record(gry: Path, out: Path, episodes: int) -> int:
    """Returns the number of steps."""
    options = ["--episodes", episodes, "--seed", 1, "--out", out]
    return int(gry_json(gry, "selfplay", "checkers", "--agent", "random", *options)["steps"])


def measure(gry: Path, games: Path, episodes: int, args: argparse.Namespace, runs: int) -> dict[str, float]:
    """Returns the median figures of several exports."""
    steps, results = record(gry, games, episodes), []
    for _ in range(runs):
        folder = games.with_name("exports")
        out = folder / (f"games.{args.format}" if args.one_file else "games-v0")
        options = ["--format", args.format, "--workers", args.workers, "--out", out]
        result = gry_measured(gry, "export", games, *options)
        if result["steps"] != steps:
            raise SystemExit(f"{result['steps']:,} of {steps:,} steps were exported")
        result["bytes"] = sum(file.stat().st_size for file in folder.rglob("*") if file.is_file())
        results.append(result)
        shutil.rmtree(folder)
    shutil.rmtree(games)
    keys = ("seconds", "cpu_seconds", "peak_mib", "bytes")
    figures = {key: statistics.median(result[key] for result in results) for key in keys}
    print(
        f"{steps:>11,} steps in {figures['seconds']:.1f} s: {steps / figures['seconds']:,.0f} a second, "
        f"{steps / figures['cpu_seconds']:,.0f} a CPU second, {figures['bytes'] / steps:.1f} bytes a step, "
        f"peak memory {figures['peak_mib']:.0f} MiB",
        flush=True,
    )
    return figures


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--steps", type=int, default=100_000_000, help="of the larger export, roughly")
    parser.add_argument("--format", choices=["parquet", "jsonl", "minari"], default="parquet")
    parser.add_argument("--one-file", action="store_true", help="instead of a folder")
    parser.add_argument("--workers", type=int, default=0)
    args = parser.parse_args()

    gry, scratch = build_gry(), scratch_folder()
    sample = 10_000
    episodes = 1 + args.steps * sample // record(gry, scratch / "sample", sample) // GROWTH
    # A machine's speed drifts over the minutes that this takes, so small exports flank the large one.
    before = measure(gry, scratch / "games", episodes, args, runs=2)
    large = measure(gry, scratch / "games", GROWTH * episodes, args, runs=1)
    after = measure(gry, scratch / "games", episodes, args, runs=2)
    small = {key: (before[key] + after[key]) / 2 for key in before}
    growth = {key: large[key] / small[key] for key in small}
    print(
        f"{GROWTH} times the episodes: {growth['seconds']:.2f} times as long ({growth['cpu_seconds']:.2f} "
        f"in CPU time), {growth['peak_mib']:.2f} times the memory"
    )
    return verdict(
        {
            "memory": large["peak_mib"] < MAX_MIB,
            "flat memory": growth["peak_mib"] <= MAX_MEMORY_GROWTH,
            "linear time": growth["seconds"] <= MAX_TIME_GROWTH,
        }
    )


if __name__ == "__main__":
    sys.exit(main())
