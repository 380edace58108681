"""Compares the CPU time of importing games from PDN with that of recording them.

Needs Linux or macOS. Exits with status 1 if the target is missed.
"""

import re
import shutil
import statistics
import sys
from pathlib import Path

from harness import build_gry, gry_json, gry_measured, scratch_folder, verdict

EPISODES = {"checkers": 20_000, "international": 10_000, "russian": 20_000}
REPEATS = 3
MAX_RATIO = 4


def measure(gry: Path, game: str, scratch: Path) -> dict[str, float]:
    """Returns the median ratio for gry's own export, and for that file without gry's tags."""
    files = {"export": scratch / f"{game}.pdn", "plain": scratch / f"{game}-plain.pdn"}
    options = ["--agent", "random", "--seed", 1, "--episodes", EPISODES[game], "--workers", 1]
    ratios: dict[str, list[float]] = {kind: [] for kind in files}
    out = scratch / "data"
    for repeat in range(REPEATS):
        recorded = gry_measured(gry, "selfplay", game, *options, "--out", out)
        if repeat == 0:
            gry_json(gry, "export", out, "--format", "pdn", "--out", files["export"])
            files["plain"].write_text(re.sub(r"\[Gry.*\n", "", files["export"].read_text()))
        shutil.rmtree(out)
        for kind, file in files.items():
            imported = gry_measured(gry, "import", game, file, "--out", out)
            shutil.rmtree(out)
            if imported["steps"] != recorded["steps"]:
                raise SystemExit(f"{file} gave {imported['steps']} steps of {recorded['steps']}")
            ratios[kind].append(imported["cpu_seconds"] / recorded["cpu_seconds"])
    print(f"{game}: recording {recorded['steps']:,} steps takes {recorded['cpu_seconds']:.2f} CPU seconds")
    for kind, values in ratios.items():
        spread = f"{min(values):.1f} to {max(values):.1f}"
        print(f"  import of the {kind} file: {statistics.median(values):.1f} times that ({spread})")
    return {kind: statistics.median(values) for kind, values in ratios.items()}


def main() -> int:
    gry, scratch = build_gry(), scratch_folder()
    return verdict({game: max(measure(gry, game, scratch).values()) <= MAX_RATIO for game in EPISODES})


if __name__ == "__main__":
    sys.exit(main())
