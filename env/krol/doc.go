// Package krol holds Król, a family of games of throwing at a basket. A game's
// name spells its spots, its mode and its rule set: król, kruk 2, bruk 3,
// kkrróóll. docs/krol.md gives the rules and options.
//
// # Conventions
//
//   - A game's spots count from 0, in the order of its name.
//   - A throw is an action and then a chance outcome: 0 for a miss, 1 for a hit.
//   - Under throw=odds the throw is action 0. Under throw=aim it is 16 times
//     the index of its angle, plus the index of its speed.
//   - Observations list the observer first, then the seats after it.
//   - A seat is paid as soon as its place is decided. A state keeps nothing
//     that its future does not depend on, such as the places already paid.
package krol
