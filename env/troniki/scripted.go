package troniki

import (
	"slices"

	"github.com/gry/gry/env"
)

// byWorth lists the cards from the one that a player misses least.
var byWorth = [deckSize]int{12, 11, 9, 10, 8, 5, 7, 6, 4, 2, 3, 1}

func (g *game) Scripted() env.Agent { return scripted{g} }

// scripted weighs its best play against the best that it expects of any rival,
// and mixes two plans so that it cannot be read. It uses only the observation.
type scripted struct{ *game }

func (s scripted) Act(batch []*env.Decision) error {
	for _, d := range batch {
		first, second, share := s.plan(d.Observation)
		d.Action = first
		if first != second && d.Rand.Float32() >= share {
			d.Action = second
		}
		d.Policy = append(d.Policy, make([]float32, len(d.Legal))...)
		d.Policy[slices.Index(d.Legal, first)] += share
		d.Policy[slices.Index(d.Legal, second)] += 1 - share
	}
	return nil
}

// plan returns two actions, and how often to take the first.
func (s scripted) plan(observation []byte) (first, second env.Action, share float32) {
	hand := readCards(observation[handAt:])
	threat, strongest := s.threat(observation), s.strongest[hand]
	ahead := s.ranks[strongest] > threat
	switch {
	case hand&king != 0 && ahead:
		// The king is safe beside a winning play, and otherwise kept for later.
		if crowned := s.strongestWithKing(hand); s.ranks[crowned] > threat {
			strongest = crowned
		}
		return strongest, strongest, 1
	case hand&king != 0:
		// Whatever is played with the king comes back, along with the rivals' best.
		return s.strongestWithKing(hand), cheapest(hand), 0.75
	case ahead:
		// A rival's king would take the whole play, so risk no more than it takes to win.
		return s.weakestAbove(hand, threat), cheapest(hand), 0.75
	}
	return cheapest(hand), strongest, 0.75
}

// threat returns the highest rank that a rival could play, if its unseen cards are middling ones.
func (s scripted) threat(observation []byte) (rank int32) {
	unseen := deck &^ readCards(observation[handAt:])
	for rival := range s.players - 1 {
		unseen &^= readCards(observation[knownAt+rival*deckSize:])
	}
	pile := make([]cards, 0, deckSize)
	for _, number := range byWorth {
		if unseen&card(number) != 0 {
			pile = append(pile, card(number))
		}
	}
	for rival := range s.players - 1 {
		hand := readCards(observation[knownAt+rival*deckSize:])
		hidden := slices.Index(observation[sizesAt(s.players)+(rival+1)*sizeBytes:], 1) - hand.count()
		for _, guess := range pile[(len(pile)-hidden)/2:][:hidden] {
			hand |= guess
		}
		if hand != 0 {
			rank = max(rank, s.ranks[s.strongest[hand]])
		}
	}
	return rank
}

func (s scripted) strongestWithKing(hand cards) env.Action {
	const kingAlone = 0
	best := env.Action(kingAlone)
	for _, a := range s.legal[hand] {
		if s.plays[a]&king != 0 && s.ranks[a] > s.ranks[best] {
			best = a
		}
	}
	return best
}

func (s scripted) weakestAbove(hand cards, threat int32) env.Action {
	best := s.strongest[hand]
	for _, a := range s.legal[hand] {
		if s.ranks[a] > threat && s.ranks[a] < s.ranks[best] {
			best = a
		}
	}
	return best
}

// cheapest plays the least useful card alone.
func cheapest(hand cards) env.Action {
	at := slices.IndexFunc(byWorth[:], func(number int) bool { return hand&card(number) != 0 })
	return env.Action(byWorth[at] - 1)
}
