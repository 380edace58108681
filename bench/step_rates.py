"""Runs gry bench on every preset and on random 8×8 rule sets, as a share of checkers' rate.

Checkers is timed again beside each game, so that a noisy machine moves both.
"""

import re
import statistics
from pathlib import Path

from harness import build_gry, gry_json, scratch_folder

RULE_SETS = 41
MORE_GAMES = [
    "krol 3:throw=aim",
    "krol:players=8",
    "krol 3:players=8",
    "troniki:players=4",
    "warcaby:rules=random",
]


def rate(gry: Path, game: str, duration: str) -> float:
    result = gry_json(gry, "bench", game, "--for", duration)
    if result["allocations_per_step"] > 0.01:
        print(f"  ({game} allocates {result['allocations_per_step']:.2f} times a step)")
    return float(result["steps_per_second"])


def share(gry: Path, game: str, rounds: int, duration: str) -> float:
    return statistics.median(
        rate(gry, game, duration) / rate(gry, "checkers", duration) for _ in range(rounds)
    )


def random_rule_sets(gry: Path, lines: str) -> list[str]:
    """Returns the rules that rules=random draws, read from the tags of an export."""
    folder = scratch_folder()
    game = f"warcaby:rules=random,lines={lines}"
    gry_json(gry, "selfplay", game, "--agent", "random", "--episodes", RULE_SETS, "--out", folder / "games")
    gry_json(gry, "export", folder / "games", "--format", "pdn", "--out", folder / "games.pdn")
    return re.findall(
        r'^\[GryRules "(.*)"\]$', (folder / "games.pdn").read_text(encoding="utf-8"), re.MULTILINE
    )


def main() -> None:
    gry = build_gry()
    for game in [game["name"] for game in gry_json(gry, "list")["games"]] + MORE_GAMES:
        print(f"{game:<22} {share(gry, game, 3, '150ms'):.2f}", flush=True)
    for lines in ("diagonal", "straight", "both"):
        shares = [share(gry, game, 1, "60ms") for game in random_rule_sets(gry, lines)]
        print(
            f"median of {len(shares)} random rule sets, lines={lines}: {statistics.median(shares):.2f}",
            flush=True,
        )


if __name__ == "__main__":
    main()
