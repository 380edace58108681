"""Times `gry train checkers` and the MaskablePPO example to a score of 0.90 against random.

They run one after the other on the same cores. One judge scores both: the likeliest action, in a
league of 1,000 games. Its time counts for neither, and nor does importing torch. gry's clock starts
with its process. Needs `pip install ./python sb3-contrib`, and an idle machine.
"""

import argparse
import os
import runpy
import signal
import statistics
import subprocess
import sys
import time
from pathlib import Path

import torch
from harness import ROOT, build_gry, scratch_folder, verdict

import gry

TARGET = 0.90
MIN_RATIO = 10
EXAMPLE = runpy.run_path(str(ROOT / "python/examples/maskable_ppo.py"))

# The default minute of training, with a snapshot every 0.1 s and no games of its own against baselines.
CONFIG = "[evaluation]\nsnapshots = 600\ngames = 0\n"


def strong_enough(agent: gry.Agent, seed: int) -> bool:
    score: float = gry.league("checkers", [agent, "random"], games=1000, seed=seed)["pairs"][0]["score"]
    return score >= TARGET


def example_seconds(seed: int, threads: int, limit: float) -> float:
    torch.set_num_threads(threads)
    updates, seconds = EXAMPLE["train"](seed), 0.0
    while seconds < limit:
        start = time.perf_counter()
        policy = next(updates)
        seconds += time.perf_counter() - start
        if strong_enough(policy, seed):
            return seconds
    raise SystemExit(f"the example did not reach {TARGET} in {limit:g} s")


def gry_seconds(binary: Path, seed: int, limit: float) -> float:
    """Trains undisturbed, then judges the snapshots in order, and dates one by its file."""
    folder = scratch_folder()
    (folder / "config.toml").write_text(CONFIG)
    command = [
        str(binary),
        "train",
        "checkers",
        "--config",
        "config.toml",
        "--out",
        "run",
        "--seed",
        str(seed),
    ]
    start = time.time()
    with subprocess.Popen(command, cwd=folder, stdout=subprocess.DEVNULL, stderr=subprocess.PIPE) as process:
        time.sleep(limit)
        process.send_signal(signal.SIGINT)
        errors = process.communicate()[1].decode()
    for written, snapshot in sorted(
        (file.stat().st_mtime, file) for file in folder.glob("run/snapshots/*.gry")
    ):
        if strong_enough(snapshot, seed):
            return written - start
    raise SystemExit(f"gry train did not reach {TARGET} in {limit:g} s:\n{errors}")


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--seeds", type=int, default=5)
    parser.add_argument("--gry-limit", type=float, default=6, help="seconds that gry trains")
    parser.add_argument("--example-limit", type=float, default=600, help="seconds until the example gives up")
    parser.add_argument(
        "--threads", type=int, nargs="+", default=sorted({1, os.cpu_count() or 1}), help="torch's"
    )
    args = parser.parse_args()

    binary, ours, theirs = build_gry(), [], []
    next(EXAMPLE["train"]())  # torch imports much of itself only at its first use
    for seed in range(1, args.seeds + 1):
        ours.append(gry_seconds(binary, seed, args.gry_limit))
        theirs.append([example_seconds(seed, threads, args.example_limit) for threads in args.threads])
        times = ", ".join(f"{s:.1f} s on {n} threads" for s, n in zip(theirs[-1], args.threads, strict=True))
        print(f"seed {seed}: gry train {ours[-1]:.2f} s; MaskablePPO {times}", flush=True)
    our_median, their_median = statistics.median(ours), min(map(statistics.median, zip(*theirs, strict=True)))
    print(f"medians: gry train {our_median:.2f} s; MaskablePPO {their_median:.1f} s at its best thread count")
    print(f"ratio: {their_median / our_median:.1f}")
    return verdict({f"{MIN_RATIO} times sooner": their_median >= MIN_RATIO * our_median})


if __name__ == "__main__":
    sys.exit(main())
