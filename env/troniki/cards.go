package troniki

import (
	"math/bits"
	"strconv"
	"strings"
	"sync"

	"github.com/gry/gry/env"
)

const deckSize = 12

// cards is a set of cards.
type cards uint16

const (
	deck cards = 1<<deckSize - 1
	king cards = 1 // card 1, marked K
)

// faces holds what is printed on each card; marks counts its Cz marks.
var faces = [deckSize]struct{ strength, tactics, marks int }{
	{0, 1, 0}, {4, 4, 0}, {4, 3, 1}, {6, 2, 0}, {0, 1, 2}, {2, 2, 1},
	{1, 4, 0}, {3, 1, 1}, {2, 2, 0}, {2, 1, 1}, {3, 1, 0}, {1, 1, 0},
}

func card(number int) cards { return 1 << (number - 1) }

func (c cards) count() int { return bits.OnesCount16(uint16(c)) }

// numbers returns the cards in ascending order.
func (c cards) numbers() []int {
	var numbers []int
	for ; c != 0; c &= c - 1 {
		numbers = append(numbers, bits.TrailingZeros16(uint16(c))+1)
	}
	return numbers
}

func (c cards) join(separator string) string {
	var words []string
	for _, number := range c.numbers() {
		words = append(words, strconv.Itoa(number))
	}
	return strings.Join(words, separator)
}

// playable allows at least one card, and at most two plus the Cz marks among them.
func (c cards) playable() bool {
	limit := 2
	for _, number := range c.numbers() {
		limit += faces[number-1].marks
	}
	return c != 0 && c.count() <= limit
}

// score is the sum of the strengths times the product of the tactics.
func (c cards) score() int {
	strength, tactics := 0, 1
	for _, number := range c.numbers() {
		strength += faces[number-1].strength
		tactics *= faces[number-1].tactics
	}
	return strength * tactics
}

// rank orders plays by score, then by more cards, then by the stronger weakest
// card. Plays that share no card never have one rank.
func (c cards) rank() int32 {
	weakest := bits.Len16(uint16(c))
	return int32(c.score()<<8 | c.count()<<4 | (deckSize - weakest))
}

// tables holds what a step would otherwise compute.
type tables struct {
	plays []cards // by action
	ranks []int32 // by action
	// legal holds each hand's actions, and strongest the one of highest rank.
	legal     [deck + 1][]env.Action
	strongest [deck + 1]env.Action
}

var sharedTables = sync.OnceValue(func() *tables {
	t := new(tables)
	for size := 1; size <= deckSize; size++ {
		for play := range deck + 1 {
			if play.count() == size && play.playable() {
				t.add(play)
			}
		}
	}
	return t
})

func (t *tables) add(play cards) {
	action, rest := env.Action(len(t.plays)), deck&^play
	t.plays, t.ranks = append(t.plays, play), append(t.ranks, play.rank())
	for others := rest; ; others = (others - 1) & rest {
		hand := play | others
		if t.legal[hand] == nil || t.ranks[action] > t.ranks[t.strongest[hand]] {
			t.strongest[hand] = action
		}
		t.legal[hand] = append(t.legal[hand], action)
		if others == 0 {
			return
		}
	}
}
