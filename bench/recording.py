"""Measures the recording of random checkers and Król games, and reads a Parquet export.

Needs pyarrow and duckdb, on Linux or macOS. Exits with status 1 if a target is missed.
"""

import importlib
import shutil
import statistics
import sys
from pathlib import Path
from typing import Any

from harness import build_gry, gry_json, gry_measured, scratch_folder, verdict

SMALL, LARGE = 30_000, 300_000  # episodes
EXPORTED = 20_000
REPEATS = 3
MAX_BYTES_A_STEP = 16
FEWEST_STEPS_A_SECOND = 1_000_000
MAX_MEMORY_GROWTH = 1.5  # for ten times the episodes; garbage collection makes peaks vary
KROL, KROL_EPISODES = "krol 2:players=4", 400  # thousands of steps each, with 256 legal actions
MAX_KROL_MIB = 400


def record(gry: Path, out: Path, episodes: int, workers: int) -> dict[str, Any]:
    """Returns selfplay's result, with the process's peak memory and the dataset's size."""
    options = ["--seed", 1, "--episodes", episodes, "--workers", workers, "--out", out]
    result = gry_measured(gry, "selfplay", "checkers", "--agent", "random", *options)
    result["bytes"] = sum(file.stat().st_size for file in out.iterdir())
    return result


def measure(gry: Path, out: Path, episodes: int) -> dict[str, float]:
    """Returns the median figures of several runs on two workers."""
    runs = []
    for _ in range(REPEATS):
        runs.append(record(gry, out, episodes, workers=2))
        shutil.rmtree(out)
    figures = {
        "bytes": statistics.median(run["bytes"] / run["steps"] for run in runs),
        "speed": statistics.median(run["steps"] / run["seconds"] for run in runs),
        "peak": statistics.median(run["peak_mib"] for run in runs),
    }
    print(
        f"{episodes:>9,} episodes, {runs[0]['steps']:>10,} steps: {figures['bytes']:.2f} bytes a step, "
        f"{figures['speed']:,.0f} steps a second, peak memory {figures['peak']:.0f} MiB"
    )
    return figures


def measure_krol(gry: Path, out: Path, workers: int) -> tuple[float, str]:
    """Returns the peak memory in MiB, and the digest."""
    options = ["--episodes", KROL_EPISODES, "--workers", workers, "--out", out]
    result = gry_measured(gry, "selfplay", KROL, "--agent", "random", *options)
    peak = result["peak_mib"]
    print(f"{KROL} with --workers {workers}: {result['steps']:,} steps, peak memory {peak:.0f} MiB")
    return peak, gry_json(gry, "verify", out)["digest"]


def count_rows(folder: Path) -> dict[str, int]:
    """Counts the rows that each reader gets, decoding every column."""
    # Imported only now, because a child's peak memory starts from its parent's.
    dataset, duckdb = map(importlib.import_module, ["pyarrow.dataset", "duckdb"])
    query = "SELECT count(*), max(hash(steps)) FROM read_parquet(?) AS steps"
    return {
        "pyarrow": sum(batch.num_rows for batch in dataset.dataset(folder).to_batches()),
        "DuckDB": duckdb.execute(query, [str(folder / "*.parquet")]).fetchone()[0],
    }


def main() -> int:
    gry, scratch = build_gry(), scratch_folder()
    small, large = (measure(gry, scratch / "timed", episodes) for episodes in (SMALL, LARGE))
    krol = [measure_krol(gry, scratch / f"krol-{workers}", workers) for workers in (16, 64)]

    digests = set()
    for workers in (1, 2, 7):
        out = scratch / f"workers-{workers}"
        record(gry, out, EXPORTED, workers)
        verified = gry_json(gry, "verify", out)
        digests.add(verified["digest"])
        print(f"digest with --workers {workers}: {verified['digest']}")

    gry_json(gry, "export", out, "--format", "parquet", "--out", scratch / "parquet")
    rows = count_rows(scratch / "parquet" / "data")
    for reader, count in rows.items():
        print(f"{reader} reads {count:,} rows of {verified['steps']:,} steps")

    targets = {
        "bytes a step": large["bytes"] <= MAX_BYTES_A_STEP,
        "steps a second": large["speed"] > FEWEST_STEPS_A_SECOND,
        "flat memory": large["peak"] <= MAX_MEMORY_GROWTH * small["peak"],
        "memory of long episodes": all(peak < MAX_KROL_MIB for peak, _ in krol),
        "one digest": len(digests) == 1 and len({digest for _, digest in krol}) == 1,
        "row counts": set(rows.values()) == {verified["steps"]},
    }
    return verdict(targets)


if __name__ == "__main__":
    sys.exit(main())
