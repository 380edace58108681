// Package troniki is a card game of hidden, simultaneous plays for two to six
// seats. Everyone lays a few of twelve cards face down, the highest score takes
// them all, and the last seat with cards wins.
//
// # Conventions
//
//   - Cards are numbered from 1 to 12, and card n is bit n-1 of a set.
//   - An action is one of the 1,487 plays of the whole deck. Fewer cards come
//     first, so action n-1 is card n alone.
//   - A chance outcome deals the lowest card left: to the seat of that number
//     or, one past the last seat, aside.
//   - A play stays in its hand until all are turned up.
package troniki
