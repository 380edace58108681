// Package places gives the returns of a ranking.
package places

// Return returns what each of tied seats earns when they share the places from
// first on, counted from 0. Places are worth evenly spaced returns from +1 down
// to -1, and tied seats share the mean. It needs at least two players.
func Return(first, tied, players int) float64 {
	return float64(players-2*first-tied) / float64(players-1)
}
