package troniki

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/gry/gry/env"
)

// The limits of a deck. They keep each hand's actions in memory, and a rank in 31 bits.
const (
	minCards, maxCards = 4, 16
	maxPlays           = 8192
	maxScore           = 1_000_000
)

// face is what is printed on a card; Marks counts its Cz marks.
type face struct {
	Strength int  `json:"strength"`
	Tactics  int  `json:"tactics"`
	Marks    int  `json:"marks"`
	King     bool `json:"king,omitempty"`
}

// deck holds the cards, and the tables of what a step would otherwise compute.
type deck struct {
	faces []face // card 1 first
	all   cards
	king  cards // empty if no card is marked K

	plays []cards // by action
	ranks []int32 // by action
	// legal holds each hand's actions, and strongest the one of highest rank.
	legal     [][]env.Action
	strongest []env.Action
	// byValue lists the cards from the one that a player misses least.
	byValue []int
}

func newDeck(faces []face) (*deck, error) {
	d := &deck{faces: faces, all: cards(1<<len(faces) - 1)}
	if at := slices.IndexFunc(faces, func(f face) bool { return f.King }); at >= 0 {
		d.king = card(at + 1)
	}
	for play := d.all; play != 0; play-- {
		if d.playable(play) {
			d.plays = append(d.plays, play)
		}
	}
	if len(d.plays) > maxPlays {
		return nil, fmt.Errorf("its cards make %d plays, and the limit is %d; use fewer cards or fewer Cz marks", len(d.plays), maxPlays)
	}
	slices.SortFunc(d.plays, func(a, b cards) int { return cmp.Or(a.count()-b.count(), cmp.Compare(a, b)) })
	for _, play := range d.plays {
		if score := d.score(play); score > maxScore {
			return nil, fmt.Errorf("the play %s scores %d, and the limit is %d; use lower tactics", play.join("+"), score, maxScore)
		}
		d.ranks = append(d.ranks, d.rank(play))
	}
	d.fillHands()
	d.byValue = d.orderByValue()
	return d, nil
}

func (d *deck) size() int { return len(d.faces) }

// playable allows at least one card, and at most two plus the Cz marks among them.
func (d *deck) playable(play cards) bool {
	limit := 2
	for _, number := range play.numbers() {
		limit += d.faces[number-1].Marks
	}
	return play != 0 && play.count() <= limit
}

// score is the sum of the strengths times the product of the tactics.
func (d *deck) score(play cards) int64 {
	var strength, tactics int64 = 0, 1
	for _, number := range play.numbers() {
		strength += int64(d.faces[number-1].Strength)
		tactics *= int64(d.faces[number-1].Tactics)
	}
	return strength * tactics
}

// rank orders plays by score, then by more cards, then by the stronger weakest
// card. Plays that share no card never have one rank. If all of 16 cards were
// a play, so would half their subsets be, so the count fits four bits.
func (d *deck) rank(play cards) int32 {
	return int32(d.score(play))<<8 | int32(play.count()<<4|(d.size()-play.weakest()))
}

// fillHands takes each hand's actions from those of a hand with one more card.
func (d *deck) fillHands() {
	d.legal, d.strongest = make([][]env.Action, int(d.all)+1), make([]env.Action, int(d.all)+1)
	var candidates, kept []env.Action
	for a := range d.plays {
		candidates = append(candidates, env.Action(a))
	}
	for hand := d.all; hand != 0; hand-- {
		if hand != d.all {
			candidates = d.legal[hand|(hand+1)]
		}
		kept = kept[:0]
		for _, a := range candidates {
			if d.plays[a]&^hand == 0 {
				kept = append(kept, a)
			}
		}
		d.legal[hand] = slices.Clone(kept)
		d.strongest[hand] = slices.MaxFunc(kept, func(a, b env.Action) int { return cmp.Compare(d.ranks[a], d.ranks[b]) })
	}
}
