"""Times random checkers in gry and in OpenSpiel's C++, on one thread, turn about.

OpenSpiel's rollouts stay inside C++ and write no observation or mask; gry writes both.
"""

import statistics
import time

import pyspiel
from harness import build_gry, gry_json

ROUNDS = 5
ROLLOUTS = 10_000


def openspiel_rate(game: pyspiel.Game, seed: int) -> tuple[float, float]:
    """Returns the steps a second of the faster of two ways to roll out in C++, and the steps of a game."""
    bots = [pyspiel.make_uniform_random_bot(seat, 2 * seed + seat) for seat in range(2)]
    states = [game.new_initial_state() for _ in range(ROLLOUTS)]
    start = time.perf_counter()
    for number, state in enumerate(states):
        pyspiel.evaluate_bots(state, bots, number)
    by_bots = time.perf_counter() - start
    steps = sum(state.move_number() for state in states)

    # Each of a search's two simulations is one call of the evaluator, which does not count its steps.
    evaluator = pyspiel.RandomRolloutEvaluator(ROLLOUTS // 2, seed)
    search = pyspiel.MCTSBot(game, evaluator, 2.0, 2, 100, False, seed, False)
    start = time.perf_counter()
    search.step(game.new_initial_state())
    by_evaluator = time.perf_counter() - start
    return steps / min(by_bots, by_evaluator), steps / ROLLOUTS


def main() -> None:
    gry = build_gry()
    game = pyspiel.load_game("checkers")
    ours, theirs, allocations = [], [], []
    for seed in range(ROUNDS):
        rate, length = openspiel_rate(game, seed)
        theirs.append(rate)
        result = gry_json(gry, "bench", "checkers", "--seed", seed)
        ours.append(result["steps_per_second"])
        allocations.append(result["allocations_per_step"])
    ratios = [a / b for a, b in zip(ours, theirs, strict=True)]
    print(f"OpenSpiel  {statistics.median(theirs):12,.0f} steps/s ({length:.1f} steps a game)")
    print(f"gry        {statistics.median(ours):12,.0f} steps/s ({max(allocations):.6f} allocations a step)")
    print(f"ratio      {statistics.median(ratios):.1f} (from {min(ratios):.1f} to {max(ratios):.1f})")


if __name__ == "__main__":
    main()
