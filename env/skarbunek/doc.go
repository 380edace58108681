// Package skarbunek holds Skarbunek, a treasure hunt decided by throws at a
// basket, and its two mirror games. docs/skarbunek.md gives the rules, the
// options and the format of scenario files.
//
// # Conventions
//
//   - The player hits or misses; the character succeeds or fails. In the mirror
//     games the character succeeds when the player misses.
//   - A throw is an action and then a chance outcome: 0 for a miss, 1 for a hit.
//   - The throws come first among the actions: one under throw=odds, 256 under
//     throw=aim. Then come the miss on purpose, giving up, and the normal and
//     magic attacks.
//   - A character's stop is the one that it heads for, or fights at.
//   - Observations list the observer first, then the seats after it.
package skarbunek
