"""Checks gry solve against every reference value, and measures its time and peak memory.

Needs Linux or macOS, and takes a few minutes. Exits with status 1 if a target is missed.
"""

import csv
import sys
from pathlib import Path
from typing import Any

from harness import ROOT, build_gry, gry_measured, verdict

REFERENCE = ROOT / "agents" / "solve" / "testdata" / "exact_values.tsv"
MAX_SECONDS = {"troniki": 45, "skarbunek:players=1": 60, "król 3": 120}
MAX_MIB = 4096
RANDOM_EXPLOITABILITY, MAX_OPTIMAL_EXPLOITABILITY = 0.882, 0.01


def check_values(gry: Path, results: dict[str, dict[str, Any]], targets: dict[str, bool]) -> None:
    """Solves each reference game into results."""
    lines = [line for line in REFERENCE.read_text(encoding="utf-8").splitlines() if not line.startswith("#")]
    for row in csv.DictReader(lines, delimiter="\t"):
        game, reference = row["game"], float(row["value"])
        result = results[game] = gry_measured(gry, "solve", game)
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

    for game, max_seconds in MAX_SECONDS.items():
        result = results.get(game) or gry_measured(gry, "solve", game)
        print(
            f"{game}: {result['states']:,} states in {result['seconds']:.1f} s "
            f"({result['cpu_seconds']:.1f} s of CPU), peak memory {result['peak_mib']:.0f} MiB"
        )
        targets[f"time of {game}"] = result["seconds"] <= max_seconds
        targets[f"memory of {game}"] = result["peak_mib"] <= MAX_MIB

    exploitability = {
        agent: gry_measured(gry, "solve", "troniki", "--agent", agent)["exploitability"]
        for agent in ("random", "scripted", "optimal")
    }
    for agent, figure in exploitability.items():
        print(f"exploitability of {agent} in troniki: {figure:.6f}")
    targets["exploitability of random"] = round(exploitability["random"], 3) == RANDOM_EXPLOITABILITY
    targets["exploitability of optimal"] = exploitability["optimal"] < MAX_OPTIMAL_EXPLOITABILITY

    return verdict(targets)


if __name__ == "__main__":
    sys.exit(main())
