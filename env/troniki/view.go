package troniki

import (
	"encoding/binary"
	"fmt"
	"math/rand/v2"
	"strings"
	"sync"

	"github.com/gry/gry/env"
)

// Where the planes start in an observation. The sizes follow the other seats' known cards.
const (
	handAt  = 0
	playAt  = deckSize
	knownAt = 2 * deckSize
	// sizeBytes is the length of a one-hot hand size.
	sizeBytes = deckSize + 1
)

func sizesAt(players int) int { return knownAt + (players-1)*deckSize }

func planes(players int) []env.Plane {
	planes := []env.Plane{
		{Name: "hand", Shape: []int{deckSize}, Max: 1, Help: "The observer's cards."},
		{Name: "play", Shape: []int{deckSize}, Max: 1, Help: "Those of them that lie face down; none at the observer's turn."},
		{Name: "known", Shape: []int{(players - 1) * deckSize}, Max: 1, Help: "For each seat after the observer's, the cards that everyone knows it holds."},
		{Name: "sizes", Shape: []int{players * sizeBytes}, Max: 1, Help: "For each seat from the observer's on, its number of cards, one-hot from 0 to 12."},
	}
	if players > 2 {
		planes = append(planes, env.Plane{Name: "shown", Shape: []int{deckSize}, Max: 1, Help: "The observer's cards that everyone knows it holds."})
	}
	return planes
}

// write gives each card a byte, four at a time.
func (c cards) write(dst []byte) {
	for at := 0; at < deckSize; at += 4 {
		binary.LittleEndian.PutUint32(dst[at:], uint32(c>>at&15)*0x204081&0x01010101)
	}
}

func readCards(src []byte) (c cards) {
	for i, held := range src[:deckSize] {
		c |= cards(held) << i
	}
	return c
}

func (s *state) Observe(seat int, dst []byte) {
	players := s.game.players
	s.hands[seat].write(dst[handAt:])
	s.played(seat).write(dst[playAt:])
	sizes := dst[sizesAt(players):]
	clear(sizes)
	for i, other := 0, seat; i < players; i++ {
		if i > 0 {
			(s.hands[other] & s.shown).write(dst[knownAt+(i-1)*deckSize:])
		}
		sizes[i*sizeBytes+s.hands[other].count()] = 1
		other++
		if other == players {
			other = 0
		}
	}
	if players > 2 {
		(s.hands[seat] & s.shown).write(sizes[players*sizeBytes:])
	}
}

func (s *state) Render(viewer int) string {
	if s.turn == env.Chance {
		return "The cards are being dealt.\n"
	}
	var b strings.Builder
	for seat := range s.game.players {
		fmt.Fprintf(&b, "Seat %d: %s\n", seat, s.describeSeat(seat, viewer))
	}
	if s.turn == env.Nobody {
		fmt.Fprintf(&b, "Seat %d wins.\n", s.holderFrom(0))
		return b.String()
	}
	fmt.Fprintf(&b, "Seat %d is to play.\n", s.turn)
	b.WriteString(legend())
	return b.String()
}

// seenBy returns the cards of seat that viewer knows.
func (s *state) seenBy(viewer, seat int) cards {
	if seat == viewer {
		return s.hands[seat]
	}
	return s.hands[seat] & s.shown
}

func (s *state) describeSeat(seat, viewer int) string {
	hand, seen := s.hands[seat], s.seenBy(viewer, seat)
	if hand == 0 {
		return "out"
	}
	text := strings.TrimSpace(seen.join(" ") + strings.Repeat(" ?", (hand&^seen).count()))
	switch play := s.played(seat); {
	case play == 0:
		return text
	case seat == viewer:
		return text + ", with " + play.join("+") + " face down"
	}
	return text + ", with a play face down"
}

var legend = sync.OnceValue(func() string {
	rows := [...]string{"Card    ", "Strength", "Tactics ", "Marks   "}
	for i, face := range faces {
		marks := strings.Repeat("Cz", face.marks)
		if card(i+1) == king {
			marks = "K"
		}
		for row, cell := range [...]string{fmt.Sprint(i + 1), fmt.Sprint("+", face.strength), fmt.Sprint("×", face.tactics), marks} {
			rows[row] += fmt.Sprintf("%5s", cell)
		}
	}
	return strings.TrimRight(strings.Join(rows[:], "\n"), " ") + "\n"
})

func (s *state) ActionName(a env.Action) string {
	switch {
	case s.turn != env.Chance:
		return s.game.plays[a].join("+")
	case int(a) == s.game.players:
		return fmt.Sprintf("card %s aside", s.nextCard().join(""))
	}
	return fmt.Sprintf("card %s to seat %d", s.nextCard().join(""), a)
}

func (s *state) Resample(seat int, r *rand.Rand) env.State {
	twin := *s
	twin.redraw(seat, r)
	return &twin
}

func (d *twoSeatState) Resample(seat int, r *rand.Rand) env.State {
	twin := *d
	twin.redraw(seat, r)
	return &twin
}

// redraw deals again the cards that viewer has not seen, and picks the others' face-down plays again.
func (s *state) redraw(viewer int, r *rand.Rand) {
	secret := deck &^ s.shown &^ s.undealt
	if viewer != env.Spectator {
		secret &^= s.hands[viewer]
	}
	pile := secret.numbers()
	r.Shuffle(len(pile), func(i, j int) { pile[i], pile[j] = pile[j], pile[i] })
	for seat, hand := range s.hands {
		count := (hand & secret).count()
		hand &^= secret
		for _, number := range pile[:count] {
			hand |= card(number)
		}
		s.hands[seat], pile = hand, pile[count:]
		if legal := s.game.legal[hand]; seat != viewer && s.played(seat) != 0 {
			s.faceDown[seat] = int16(legal[r.IntN(len(legal))])
		}
	}
}
