// Package solve computes the exact values of small games, plays them perfectly,
// and measures how far an agent is from that. It needs only the contracts of
// package env, so it solves a game of your own too.
//
// It covers games of pure chance with any number of seats, solo games, and
// two-seat zero-sum games that hide nothing or only a simultaneous play.
//
// # Conventions
//
//   - A value is the sum of the rewards still to come. max_steps is ignored, and
//     endless play that earns nothing is worth 0.
//   - A state, here, is a seat's turn with no play face down. States are told
//     apart by [env.Keyer], or else by what all the seats observe.
package solve
