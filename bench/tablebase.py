"""Builds tablebases from scratch, and prints their times, peak memory and sizes.

Needs Linux or macOS, and an idle machine. Exits with status 1 if a target is missed.
"""

import sys

from harness import build_gry, gry_measured, scratch_folder, verdict

# The most seconds for each game and number of pieces.
MAX_SECONDS = {("checkers", 4): 10, ("checkers", 5): 300, ("international", 4): 120}
MAX_MIB, MAX_RESULT_BITS = 2048, 1


def main() -> int:
    gry = build_gry()
    targets: dict[str, bool] = {}
    for (game, pieces), max_seconds in MAX_SECONDS.items():
        built = gry_measured(gry, "tablebase", game, "--pieces", pieces, "--out", scratch_folder())
        largest = [c for c in built["classes"] if c["own"] + c["enemy"] == pieces]
        positions = sum(c["wins"] + c["draws"] + c["losses"] for c in largest)
        result_bits, distance_bits = (
            8 * sum(c[key] for c in largest) / positions for key in ("result_bytes", "distance_bytes")
        )
        name = f"{game} to {pieces} pieces"
        print(
            f"{name}: {built['wall_seconds']:.1f} s ({built['cpu_seconds']:.1f} s of CPU), "
            f"peak memory {built['peak_mib']:.0f} MiB; {positions:,} positions of {pieces} pieces, "
            f"each {result_bits:.2f} bits for its result and {distance_bits:.2f} for its distance; "
            f"the longest win takes {max(c['longest'] for c in largest)} moves",
            flush=True,
        )
        targets[f"time of {name}"] = built["wall_seconds"] <= max_seconds
        targets[f"memory of {name}"] = built["peak_mib"] <= MAX_MIB
        if pieces == 5:
            targets[f"size of {name}"] = result_bits <= MAX_RESULT_BITS
    return verdict(targets)


if __name__ == "__main__":
    sys.exit(main())
