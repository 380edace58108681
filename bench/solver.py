"""Checks gry solve against every reference value, and measures its time and peak memory.

Needs Linux or macOS, and takes a few minutes. Exits with status 1 if a target is missed.
"""

import csv
import json
import os
import subprocess
import sys
from pathlib import Path
from typing import Any

from harness import ROOT, build_gry, scratch_folder

REFERENCE = ROOT / "agents" / "solve" / "testdata" / "exact_values.tsv"
MOST_SECONDS = {"troniki": 45, "skarbunek:players=1": 60, "król 3": 120}
MOST_MIB = 4096
RANDOM_EXPLOITABILITY, MOST_OPTIMAL_EXPLOITABILITY = 0.882, 0.01


def solve(gry: Path, *args: str) -> dict[str, Any]:
    """Returns solve's result, with the process's CPU time and peak memory."""
    command = [str(gry), "solve", *args, "--json"]
    log = scratch_folder() / "solve.log"
    with log.open("w") as stderr, subprocess.Popen(command, stdout=subprocess.PIPE, stderr=stderr) as process:
        assert process.stdout is not None
        output = process.stdout.read()
        _, status, usage = os.wait4(process.pid, 0)
    if status != 0:
        raise SystemExit(f"{' '.join(command)} failed:\n{log.read_text()}")
    result: dict[str, Any] = json.loads(output)
    result["cpu_seconds"] = usage.ru_utime + usage.ru_stime
    result["peak_mib"] = usage.ru_maxrss / (2**20 if sys.platform == "darwin" else 2**10)
    return result


def check_values(gry: Path, results: dict[str, dict[str, Any]], targets: dict[str, bool]) -> None:
    """Solves each reference game into results."""
    lines = [line for line in REFERENCE.read_text(encoding="utf-8").splitlines() if not line.startswith("#")]
    for row in csv.DictReader(lines, delimiter="\t"):
        game, reference = row["game"], float(row["value"])
        result = results[game] = solve(gry, game)
        value = result["value"][0]
        print(
            f"{game:<52} {value:>10.6f} ± {result['accuracy']:.1e}, reference {reference:>10.6f}", flush=True
        )
        targets[f"value of {game}"] = abs(value - reference) <= float(row["tolerance"])


def main() -> int:
    gry = build_gry()
    results: dict[str, dict[str, Any]] = {}
    targets: dict[str, bool] = {}
    check_values(gry, results, targets)

    for game, most_seconds in MOST_SECONDS.items():
        result = results.get(game) or solve(gry, game)
        print(
            f"{game}: {result['states']:,} states in {result['seconds']:.1f} s "
            f"({result['cpu_seconds']:.1f} s of CPU), peak memory {result['peak_mib']:.0f} MiB"
        )
        targets[f"time of {game}"] = result["seconds"] <= most_seconds
        targets[f"memory of {game}"] = result["peak_mib"] <= MOST_MIB

    exploitability = {
        agent: solve(gry, "troniki", "--agent", agent)["exploitability"]
        for agent in ("random", "scripted", "optimal")
    }
    for agent, figure in exploitability.items():
        print(f"exploitability of {agent} in troniki: {figure:.6f}")
    targets["exploitability of random"] = round(exploitability["random"], 3) == RANDOM_EXPLOITABILITY
    targets["exploitability of optimal"] = exploitability["optimal"] < MOST_OPTIMAL_EXPLOITABILITY

    missed = [name for name, met in targets.items() if not met]
    print(f"missed: {', '.join(missed)}" if missed else "all targets met")
    return 1 if missed else 0


if __name__ == "__main__":
    sys.exit(main())
