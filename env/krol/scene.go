package krol

import (
	"github.com/gry/gry/env"
	"github.com/gry/gry/env/internal/race"
	"github.com/gry/gry/env/internal/throws"
)

// courtScene is a state of any rule set, for a drawing.
type courtScene struct {
	Kind  string         `json:"kind"`
	Ball  throws.Physics `json:"ball"`
	Spots []sceneSpot    `json:"spots"`
	Goal  string         `json:"goal"`
	// Turn says what the next throw is for, and what hangs on it. It is empty unless a seat is to act.
	Turn string `json:"turn"`
	// Crown is the title of King, in rule set 2 alone.
	Crown string `json:"crown,omitempty"`
	King  int    `json:"king"`
	// Rebound is where King stands while he is to throw a caught ball.
	Rebound *throws.Place `json:"rebound,omitempty"`
	// Target and Scores belong to rule set 3.
	Target int     `json:"target,omitempty"`
	Scores []int64 `json:"scores,omitempty"`
}

type sceneSpot struct {
	throws.Place
	Worth int64 `json:"worth,omitempty"`
	// Seats stand on the spot; in rule set 2, from the head of its queue.
	Seats []int `json:"seats"`
}

// narrator is a state that can put its game and its turn in words.
type narrator interface {
	env.State
	goal() string
	explain() string
}

func (c *court) emptyScene(state narrator) *courtScene {
	s := &courtScene{Kind: "court", Ball: throws.Ball, Goal: state.goal()}
	if state.Turn() >= 0 {
		s.Turn = state.explain()
	}
	for _, spot := range c.spots {
		s.Spots = append(s.Spots, sceneSpot{Place: c.Place(spot), Seats: []int{}})
	}
	return s
}

func (s *courtScene) stand(seat int, spot uint8) {
	s.Spots[spot].Seats = append(s.Spots[spot].Seats, seat)
}

func (s *courtScene) Explain() string { return s.Turn }

func (s *raceState) Scene(int) any {
	picture := s.game.emptyScene(s)
	for seat := range s.game.Players {
		if s.race.Racing().Has(seat) {
			picture.stand(seat, s.spots[seat])
		}
	}
	return picture
}

func (s *raceState) Gesture(a env.Action) any {
	seat := s.race.Turn()
	g, spot := s.game, s.spots[seat]
	if int(a) == g.width {
		return throws.Gesture{Effect: race.GiveUpEffect, Tell: func(env.State) string { return race.GiveUpEffect }}
	}
	return throws.Gesture{Throw: g.Arc(g.spots[spot], a), Tell: func(state env.State) string {
		switch after := state.(*raceState); {
		case !after.race.Racing().Has(seat):
			return "finishes"
		case after.spots[seat] != spot:
			return g.movesOnTo(after.spots[seat])
		}
		return ""
	}}
}

func (s *ladderState) Scene(int) any {
	picture := s.game.emptyScene(s)
	picture.Crown, picture.King = s.game.title(), int(s.king)
	for _, r := range s.ladder[:s.count] {
		picture.stand(int(r.seat), r.spot)
	}
	if s.phase == toRebound {
		picture.Rebound = new(s.game.Place(throws.Rebound))
	}
	return picture
}

func (s *ladderState) Gesture(a env.Action) any {
	g, before := s.game, *s
	gesture := throws.Gesture{
		Throw: g.Arc(g.spots[s.ladder[s.thrower].spot], a),
		Tell:  func(after env.State) string { return before.tell(after.(*ladderState)) },
	}
	if s.phase == toRebound {
		gesture.Throw, gesture.Purpose = g.Arc(throws.Rebound, a), "the rebound"
	}
	return gesture
}

func (s *pointsState) Scene(int) any {
	picture := s.game.emptyScene(s)
	picture.Target = s.game.target
	for i := range picture.Spots {
		picture.Spots[i].Worth = spotPoints[i]
	}
	for seat, score := range s.scores[:s.game.Players] {
		picture.stand(seat, s.spots[seat])
		picture.Scores = append(picture.Scores, score)
	}
	return picture
}

func (s *pointsState) Gesture(a env.Action) any {
	seat, purpose := s.race.Turn(), "for points"
	g, spot, score, before := s.game, s.spots[seat], s.scores[seat], *s
	if int(a) >= g.width {
		purpose = "to move"
	}
	return throws.Gesture{Throw: g.Arc(g.spots[spot], a), Purpose: purpose, Tell: func(state env.State) string {
		switch after := state.(*pointsState); {
		case after.spots[seat] != spot:
			return g.movesOnTo(after.spots[seat])
		case after.scores[seat] != score:
			return before.scoring()
		}
		return ""
	}}
}
