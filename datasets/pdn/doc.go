// Package pdn converts between datasets and Portable Draughts Notation.
// [Import] takes files as people save them, and [Export] writes PDN 3.0. Both
// hold one game in memory at a time. [Annotate] marks a file's blunders.
// docs/pdn.md describes the text.
//
// # Conventions
//
//   - A result names first the side that starts under the game's rules, whoever
//     is to move in a set-up position: in English checkers 1-0 is Black's win.
//   - Seat 0 is the side to move in an episode's first position.
//   - Games and lines count from 1 in each file.
package pdn
