"""Times random checkers in gry and in OpenSpiel's C++, on one thread, turn about.

OpenSpiel's rollouts stay inside C++ and write no observation or mask; gry writes both.
"""

import statistics
import time

import pyspiel
from harness import build_gry, gry_json

ROUNDS = 5
ROLLOUTS = 20_000


def mean_length(game: pyspiel.Game) -> float:
    """Counts the steps of a random game, which the rollout evaluator does not report."""
    bots = [pyspiel.make_uniform_random_bot(seat, seat + 1) for seat in range(2)]
    steps = 0
    for seed in range(ROLLOUTS):
        state = game.new_initial_state()
        pyspiel.evaluate_bots(state, bots, seed)
        steps += state.move_number()
    return steps / ROLLOUTS


def main() -> None:
    gry = build_gry()
    game = pyspiel.load_game("checkers")
    length = mean_length(game)
    ours, theirs, allocations = [], [], []
    for seed in range(ROUNDS):
        evaluator = pyspiel.RandomRolloutEvaluator(ROLLOUTS, seed)
        start = time.perf_counter()
        evaluator.evaluate(game.new_initial_state())
        theirs.append(ROLLOUTS * length / (time.perf_counter() - start))
        result = gry_json(gry, "bench", "checkers", "--seed", seed)
        ours.append(result["steps_per_second"])
        allocations.append(result["allocations_per_step"])
    ratios = [a / b for a, b in zip(ours, theirs, strict=True)]
    print(f"OpenSpiel  {statistics.median(theirs):12,.0f} steps/s ({length:.1f} steps a game)")
    print(f"gry        {statistics.median(ours):12,.0f} steps/s ({max(allocations):.6f} allocations a step)")
    print(f"ratio      {statistics.median(ratios):.1f} (from {min(ratios):.1f} to {max(ratios):.1f})")


if __name__ == "__main__":
    main()
