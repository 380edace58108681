// Package search is Monte Carlo tree search with a Gumbel root, for games that
// hide nothing.
//
// The root shares its simulations out by sequential halving (Danihelka and
// others, "Policy improvement by planning with Gumbel", 2022), and PUCT selects
// below it. Proven wins and losses are backed up as in MCTS-Solver.
//
// A [Tree] holds the search of one game, and its [Result]. A [Searcher] grows
// many trees side by side, so that one batch holds a leaf of each. Give
// [Searcher.Search] any [models.Evaluator], or take the leaves out with
// [Searcher.Select] and bring their evaluations in with [Searcher.Backup].
//
// # Conventions
//
//   - Values are held by seat, in units of the game's ReturnScale, and each
//     seat maximises its own.
//   - An evaluator's value i belongs to the seat i places after the one that acts.
//   - A tree's result does not depend on the other trees, unless [Limits] has a time.
package search
