// Package seed derives independent random streams from one seed. Stored
// datasets repeat only while these functions stay as they are.
package seed

import "math/rand/v2"

// The streams of one episode.
const (
	Chance  uint64 = iota
	Opening        // forced opening steps
	Seats          // seat n has stream Seats+n
)

// Derive returns the seed of the nth child of parent, such as a run's nth episode.
func Derive(parent, n uint64) uint64 {
	return mix(mix(parent) + (n+1)*0x9e3779b97f4a7c15)
}

// Seat draws one from an episode's seed alone, and leaves its streams as they are.
func Seat(episodeSeed uint64, players int) int {
	const pastEverySeat = Seats + 8
	return int(Derive(episodeSeed, pastEverySeat) % uint64(players))
}

// Stream returns the nth random source of a seed.
func Stream(parent, n uint64) rand.PCG {
	var source rand.PCG
	child := Derive(parent, n)
	source.Seed(child, mix(child))
	return source
}

// Rand returns a generator on the nth stream of a seed.
func Rand(parent, n uint64) *rand.Rand {
	source := Stream(parent, n)
	return rand.New(&source)
}

// mix is the finaliser of SplitMix64.
func mix(x uint64) uint64 {
	x = (x ^ x>>30) * 0xbf58476d1ce4e5b9
	x = (x ^ x>>27) * 0x94d049bb133111eb
	return x ^ x>>31
}
