"""Times tree search with random rollouts at checkers in gry and in OpenSpiel's C++, turn about.

Both play whole games against themselves on one thread. Only decisions with a choice are counted.
"""

import json
import statistics
import time
from pathlib import Path

import pyspiel
from harness import build_gry, gry_json, scratch_folder

ROUNDS = 5
SIMULATIONS = 1000


def openspiel_rate(seed: int) -> float:
    game = pyspiel.load_game("checkers")
    evaluator = pyspiel.RandomRolloutEvaluator(1, seed)
    search = pyspiel.MCTSBot(game, evaluator, 2.0, SIMULATIONS, 1000, False, seed, False)
    state, searches, seconds = game.new_initial_state(), 0, 0.0
    while not state.is_terminal():
        action, *others = state.legal_actions()
        if others:
            start = time.perf_counter()
            action = search.step(state)
            seconds += time.perf_counter() - start
            searches += 1
        state.apply_action(action)
    return searches * SIMULATIONS / seconds


def gry_rate(gry: Path, seed: int) -> float:
    games, rows = scratch_folder(), scratch_folder() / "steps.jsonl"
    flags = ["--episodes", 8, "--workers", 1, "--seed", seed, "--out", games]
    seconds: float = gry_json(gry, "selfplay", "checkers", "--agent", f"mcts:sims={SIMULATIONS}", *flags)[
        "seconds"
    ]
    gry_json(gry, "export", games, "--format", "jsonl", "--out", rows)
    searches = sum(len(json.loads(line)["legal_actions"]) > 1 for line in rows.read_text().splitlines())
    return searches * SIMULATIONS / seconds


def main() -> None:
    gry = build_gry()
    theirs, ours = zip(*((openspiel_rate(seed), gry_rate(gry, seed)) for seed in range(ROUNDS)), strict=True)
    ratios = [a / b for a, b in zip(ours, theirs, strict=True)]
    print(f"OpenSpiel  {statistics.median(theirs):10,.0f} simulations/s")
    print(f"gry        {statistics.median(ours):10,.0f} simulations/s")
    print(f"ratio      {statistics.median(ratios):.1f} (from {min(ratios):.1f} to {max(ratios):.1f})")


if __name__ == "__main__":
    main()
