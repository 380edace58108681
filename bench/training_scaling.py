"""Measures what many workers cost and what share of training is serial, and estimates larger machines."""

import os
import re
import statistics
import subprocess
import sys
from pathlib import Path

from harness import ROOT, build_gry, gry_measured, scratch_folder, unevaluated_config, verdict

STEPS = {"ppo": 600_000, "alphazero": 60_000}
CORES = (16, 64)
GRADIENT = r"graph\.\(\*Backprop\)\.run(Rows|Tiles)\.func"
PARALLEL = r"threads\.\(\*Pool\)\.run|rollout\.\(\*worker\)\.play|runtime\.gcBgMarkWorker"


def cpu_seconds(binary: Path, algorithm: str, *flags: object) -> float:
    config = ["--config", unevaluated_config(), "--out", scratch_folder()]
    run = gry_measured(binary, "train", "checkers", "--algo", algorithm, *config, *flags)
    return float(run["cpu_seconds"])


def cost_of_workers(binary: Path, algorithm: str) -> float:
    """Gives Go as many threads as workers, whatever the cores."""
    ratios = []
    for _ in range(3):
        seconds = {}
        for workers in (2, 32):
            os.environ["GOMAXPROCS"] = str(workers)
            seconds[workers] = cpu_seconds(
                binary, algorithm, "--steps", STEPS[algorithm], "--workers", workers
            )
        ratios.append(seconds[32] / seconds[2])
    del os.environ["GOMAXPROCS"]
    return statistics.median(ratios)


def shares(binary: Path, algorithm: str) -> tuple[float, float]:
    """Returns the shares of one thread's profile that are serial, and that are a gradient's tasks."""
    profile = scratch_folder() / "cpu.pprof"
    cpu_seconds(binary, algorithm, "--for", "60s", "--workers", 1, "--cpuprofile", profile)

    def share(option: str) -> float:
        command = ["go", "tool", "pprof", "-top", "-nodefraction=0", option, str(binary), str(profile)]
        found = re.search(r"accounting for \S+, ([\d.]+)%", subprocess.check_output(command, text=True))
        assert found
        return float(found[1]) / 100

    return share(f"-ignore={PARALLEL}"), share(f"-focus={GRADIENT}")


def cost_of_small_tasks(algorithm: str) -> dict[int, float]:
    """Returns how much more work a gradient is when it is cut for each of CORES."""
    pattern = f"StepByThreads/{algorithm}/tasksFor=(1|{'|'.join(map(str, CORES))})$"
    command = ["go", "test", "./models", "-run=^$", f"-bench={pattern}", "-benchtime=0.3s"]
    times: dict[int, list[float]] = {}
    for _ in range(5):
        output = subprocess.check_output(command, cwd=ROOT, text=True)
        for cores, time in re.findall(r"tasksFor=(\d+)\S*\s+\d+\s+(\d+)", output):
            times.setdefault(int(cores), []).append(float(time))
    return {n: statistics.median(a / b for a, b in zip(times[n], times[1], strict=True)) for n in CORES}


def main() -> int:
    binary, targets = build_gry(), {}
    for algorithm in STEPS:
        ratio = cost_of_workers(binary, algorithm)
        serial, gradient = shares(binary, algorithm)
        print(f"{algorithm}: 32 workers take {ratio:.2f} times the CPU of 2")
        print(f"{algorithm}: {serial:.1%} is serial, and {gradient:.0%} is the gradient")
        for cores, cost in cost_of_small_tasks(algorithm).items():
            speedup = 1 / (serial + (1 - serial + gradient * (cost - 1)) / cores)
            print(
                f"{algorithm}: on {cores} cores, {cost:.2f} times the gradient's work; about {speedup:.0f}×"
            )
        targets[f"{algorithm} on 32 workers"] = ratio <= 1.3
    return verdict(targets)


if __name__ == "__main__":
    sys.exit(main())
