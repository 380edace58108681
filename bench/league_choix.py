"""Compares gry league's Elo with the Bradley-Terry fit of choix, on a table without draws.

Takes a few seconds. Exits with status 1 if they differ by more than 1 Elo.
"""

import math
import sys

import choix  # type: ignore[import-not-found, import-untyped, unused-ignore]
import numpy as np
from harness import build_gry, gry_json

GAME, GAMES = "skarbunek", 4000
AGENTS = ["scripted", *(f"scripted:epsilon={share}" for share in (0.1, 0.2, 0.35, 0.5))]
MAX_ELO = 1.0


def main() -> int:
    flags = [word for agent in AGENTS for word in ("--agent", agent)]
    result = gry_json(build_gry(), "league", GAME, *flags, "--games", GAMES)
    wins = np.zeros((len(AGENTS), len(AGENTS)))
    for pair in result["pairs"]:
        if pair["draws"] or pair["truncated"] or pair["repeats"]:
            raise SystemExit(f"the table is not one of wins and losses alone: {pair}")
        a, b = AGENTS.index(pair["a"]), AGENTS.index(pair["b"])
        wins[a, b], wins[b, a] = pair["wins"], pair["losses"]
    theirs = choix.ilsr_pairwise_dense(wins, tol=1e-12) * 400 / math.log(10)
    theirs -= theirs.mean()

    furthest = 0.0
    for rating in result["ratings"]:
        other = theirs[AGENTS.index(rating["agent"])]
        print(f"{rating['agent']:<24} gry {rating['elo']:>8.2f}   choix {other:>8.2f}")
        furthest = max(furthest, abs(rating["elo"] - other))
    seat = result["seat_advantage"][0]["value"]
    print(f"largest difference: {furthest:.2f} Elo; the first seat, which choix ignores, is worth {seat:.1f}")
    return 0 if furthest <= MAX_ELO else 1


if __name__ == "__main__":
    sys.exit(main())
