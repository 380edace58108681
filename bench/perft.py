"""Times gry's draughts move generator by turns with a peer's, on one perft count without a cache.

Each rate is the count over the CPU time of the whole process, so the peer's command must count that
depth alone, and print the count. Needs Linux or macOS.
"""

import argparse
import re
import shlex
import statistics
from pathlib import Path

from harness import build_gry, gry_measured, run_measured


def peer_seconds(command: str, nodes: int) -> float:
    """Returns the peer's CPU time, once it has printed the same count, with or without commas."""
    try:
        output, figures = run_measured(shlex.split(command))
    except OSError as error:
        raise SystemExit(f"cannot start {command}: {error.strerror}") from None
    if str(nodes) not in re.findall(r"\d+", output.replace(",", "")):
        raise SystemExit(f"{command} did not print gry's count, {nodes}:\n{output}")
    return figures["cpu_seconds"]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("peer", help="the peer's command, as one argument")
    parser.add_argument("--game", default="international")
    parser.add_argument("--depth", type=int, default=10)
    parser.add_argument("--rounds", type=int, default=5)
    parser.add_argument("--gry", type=Path, help="the binary to use (default: build the checkout)")
    options = parser.parse_args()
    if options.rounds < 1 or not options.peer.strip():
        parser.error("give a command, and at least one round")
    gry = options.gry.resolve() if options.gry else build_gry()

    rounds = []
    for _ in range(options.rounds):
        result = gry_measured(gry, "perft", options.game, "--depth", options.depth, "--cache=false")
        nodes = result["nodes"]
        ours, peers = nodes / result["cpu_seconds"], nodes / peer_seconds(options.peer, nodes)
        rounds.append((ours, peers, ours / peers))
        print(f"million nodes a second: gry {ours / 1e6:.1f}, the peer {peers / 1e6:.1f}", flush=True)
    our_rates, peer_rates, ratios = zip(*rounds, strict=True)
    print(
        f"medians over {nodes:,} nodes: gry {statistics.median(our_rates) / 1e6:.1f}, "
        f"the peer {statistics.median(peer_rates) / 1e6:.1f}, "
        f"ratio {statistics.median(ratios):.2f} ({min(ratios):.2f} to {max(ratios):.2f})"
    )


if __name__ == "__main__":
    main()
