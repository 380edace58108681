package race

import (
	"fmt"
	"math/bits"
	"strings"

	"github.com/gry/gry/env/internal/places"
)

// Seats is a set, with seat i as bit i.
type Seats uint8

// Only returns the set of one seat.
func Only(seat int) Seats { return 1 << (seat & 7) }

// Everyone returns the set of all seats.
func Everyone(players int) Seats { return Seats(1<<players - 1) }

// Has reports whether seat is in the set.
func (s Seats) Has(seat int) bool { return s&Only(seat) != 0 }

// Count returns the number of seats.
func (s Seats) Count() int { return bits.OnesCount8(uint8(s)) }

func (s Seats) lowest() int { return bits.TrailingZeros8(uint8(s)) }

// Payout holds what one action or outcome decided. The zero value pays nothing.
type Payout struct {
	// One action places at most a quitter, the round's finishers and the rest.
	awards [3]struct {
		seats Seats
		first uint8
	}
	count uint8
	solo  int8
}

// Award lets seats share the places from first on, counted from 0.
func (p *Payout) Award(seats Seats, first int) {
	if seats != 0 {
		p.awards[p.count].seats, p.awards[p.count].first = seats, uint8(first)
		p.count++
	}
}

// AddTo adds each seat's reward to dst.
func (p *Payout) AddTo(dst []float64, players int) {
	if p.solo != 0 {
		dst[0] += float64(p.solo)
	}
	for _, award := range p.awards[:p.count] {
		reward := places.Return(int(award.first), award.seats.Count(), players)
		for seats := award.seats; seats != 0; seats &= seats - 1 {
			dst[seats.lowest()] += reward
		}
	}
}

// Ending returns the last line of a game that this payout ended.
func (p *Payout) Ending() string {
	var b strings.Builder
	b.WriteString("The game is over.")
	for _, award := range p.awards[:p.count] {
		verb := "takes"
		if award.seats.Count() > 1 {
			verb = "shares"
		}
		for seats := award.seats; seats != 0; seats &= seats - 1 {
			fmt.Fprintf(&b, " Seat %d %s place %d.", seats.lowest(), verb, award.first+1)
		}
	}
	return b.String() + "\n"
}
