// Package engine plays any draughts rules by alpha-beta search over a small
// network that is updated move by move (NNUE), or over material.
//
// # Conventions
//
//   - A ply is a whole move. A value is the side to move's, in hundredths: of the
//     log-odds of winning with a network, and of a man without one.
//   - A position that has occurred before, in the game or in the line, is a draw
//     if the rules draw by repetition.
//   - The transposition table ignores repetitions and draw counters, so a value may
//     come from another path to its position. They are checked before it is probed.
//   - Under Depth or Nodes alone each search starts from empty tables, and so
//     depends only on its state. A search by time keeps them.
package engine
