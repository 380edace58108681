// Package draughts plays the whole draughts family on one bitboard engine:
// twelve presets, and every house rule in any combination.
//
// # Words
//
// A jump passes over enemy pieces once and lands. A capture is a whole move of
// one or more jumps, and a quiet move takes nothing. A piece is taken only by
// the first jump over it. Backward is toward the mover's own first row.
// "King" includes superkings.
//
// # Conventions
//
//   - Seat 0 is the side that moves first in the start position. A win earns 1
//     and a loss -1.
//   - An action is one step, jump, huffing choice or stop, seen from the side
//     that acts. Only actions that can be completed to a legal move are legal.
//     A capture that cannot go on ends by itself, and a lone offender is
//     huffed without a choice.
//   - The actions of a board are its pairs of squares on a shared line, then a
//     huffing choice for each square, then stop. They depend on size and lines
//     alone: a board whose a1 is not played on is mirrored.
//   - Inside the package a position is seen from the mover's side, and is
//     flipped after each whole move. Only notation knows colours.
package draughts
