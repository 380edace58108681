package race

import (
	"math"
	"math/bits"

	"github.com/gry/gry/env"
)

// plain reports whether the first finisher ends the race at once, so that
// whose turn it is says all.
func (r *Race) plain() bool { return r.rules.Finish == First && !r.rules.Fair }

// KeyBits returns the width of Key.
func (r *Race) KeyBits() int {
	if r.plain() {
		return bits.Len8(r.players - 1)
	}
	return 6 + 2*int(r.players)
}

// Key packs a race that is not over.
func (r *Race) Key() uint64 {
	if r.plain() {
		return uint64(r.turn)
	}
	return (uint64(r.finished)<<r.players|uint64(r.racing))<<6 | uint64(r.taken)<<3 | uint64(r.turn)
}

// SetKey unpacks the low KeyBits of key.
func (r *Race) SetKey(key uint64) {
	everyone := Everyone(int(r.players))
	r.paid, r.gaveUp = Payout{}, 0
	if r.plain() {
		r.turn, r.racing, r.finished, r.taken = int8(key&(1<<bits.Len8(r.players-1)-1)), everyone, 0, 0
		return
	}
	r.turn, r.taken = int8(key&7), uint8(key>>3&7)
	r.racing, r.finished = Seats(key>>6)&everyone, Seats(key>>(6+r.players))&everyone
}

// Size bounds the states of a race in which the seat to play has playing
// states of its own, and each other seat waiting.
func (r *Race) Size(playing, waiting float64) float64 {
	players := float64(r.players)
	if r.rules.Fair {
		waiting += 2 // finished in this round, or out of reach
	}
	if r.rules.Finish == All {
		waiting += 2 // placed from the top, or from the bottom
	}
	return players * playing * math.Pow(waiting, players-1)
}

// SeatPlanes returns the planes that ObserveSeats fills.
func SeatPlanes(players int) []env.Plane {
	return []env.Plane{
		{Name: "seat", Shape: []int{players}, Max: 1, Help: "The observer's seat number, one-hot."},
		{Name: "turn", Shape: []int{players}, Max: 1, Help: "Whose turn it is. Here and below, seats count from the observer."},
	}
}

// ObserveSeats marks the observer's seat and whose turn it is in a cleared
// dst, and returns the rest of dst.
func ObserveSeats(dst []byte, seat, turn, players int) []byte {
	dst[seat] = 1
	if turn >= 0 {
		dst[players+Offset(turn, seat, players)] = 1
	}
	return dst[2*players:]
}

// Offset returns how many seats after the observer seat comes.
func Offset(seat, observer, players int) int {
	offset := seat - observer
	return offset + players&(offset>>63)
}

// Planes returns the planes that Observe fills.
func (r *Race) Planes() []env.Plane {
	players := int(r.players)
	if players == 1 {
		return nil
	}
	if r.plain() {
		return SeatPlanes(players)
	}
	return append(SeatPlanes(players),
		env.Plane{Name: "racing", Shape: []int{players}, Max: 1, Help: "The seats that have neither finished nor given up."},
		env.Plane{Name: "finished", Shape: []int{players}, Max: 1, Help: "The seats that have finished in this round, and wait for their place."},
		env.Plane{Name: "best_free_place", Shape: []int{players + 1}, Max: 1, Help: "The best place not given out, one-hot."})
}

// Observe fills the start of a cleared dst, and returns the rest.
func (r *Race) Observe(observer int, dst []byte) []byte {
	players := int(r.players)
	if players == 1 {
		return dst
	}
	dst = ObserveSeats(dst, observer, r.Turn(), players)
	if r.plain() {
		return dst
	}
	for seat := range players {
		at := Offset(seat, observer, players)
		dst[at], dst[players+at] = byte(r.racing>>seat&1), byte(r.finished>>seat&1)
	}
	dst[2*players+int(r.taken)] = 1
	return dst[3*players+1:]
}

// Status says what has become of a seat that is not Live.
func (r *Race) Status(seat int) string {
	switch {
	case r.finished.Has(seat):
		return "has finished, and waits for the round to end"
	case r.racing.Has(seat):
		return "has had its last turn"
	case r.plain():
		return "has finished"
	}
	return "has left the race"
}

// Ending returns the last line of a race that is over.
func (r *Race) Ending() string { return r.paid.Ending() }
