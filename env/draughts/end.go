package draughts

import (
	"github.com/gry/gry/env"
	"github.com/gry/gry/env/draughts/internal/rules"
)

func winOf(c rules.Color) result { return blackWon + result(c) }

func (s *State) end(r result) {
	s.result, s.turn = r, env.Nobody
	s.clearLegal()
}

// Result returns "white" or "black" for the winner, "draw", or "" if the rules
// have not ended the game.
func (s *State) Result() string {
	return [...]string{blackWon: "black", whiteWon: "white", drawn: "draw", pastWorkLimit: ""}[s.result]
}

// Interruption returns "work_limit" if the search for a move has passed [WorkLimit].
func (s *State) Interruption() string {
	if s.result == pastWorkLimit {
		return workLimitReason
	}
	return ""
}

// AddRewards adds 1 for the winner and -1 for the loser of a game that is won.
func (s *State) AddRewards(dst []float64) {
	if s.result == blackWon || s.result == whiteWon {
		winner := s.seatOf(rules.Color(s.result - blackWon))
		dst[winner]++
		dst[1-winner]--
	}
}

func (s *State) blockedResult() result {
	e := s.engine
	lead := s.position.own.Count() - s.position.enemy.Count()
	switch {
	case e.Blocked == rules.BlockedDraws:
		return drawn
	case e.Blocked == rules.BlockedLoses, lead < 0, lead == 0 && e.BlockedEqual == rules.EqualLoses:
		return winOf(s.mover.Other())
	case lead > 0 && e.BlockedMore == rules.MoreWins:
		return winOf(s.mover)
	}
	return drawn
}

// drawnByRule brings the draw counters up to a new position, and reports whether one has run out.
func (s *State) drawnByRule(newMaterial bool) bool {
	e := s.engine
	if len(s.history) > 1 {
		now := s.position.hash()
		for i := len(s.history) - 2; i >= 0; i -= 2 {
			s.repeats += int32(bit(s.history[i] == now))
		}
	}
	return e.Endgame != rules.NoEndgame && s.endgameOver(newMaterial) ||
		e.QuietLimit != 0 && int(s.quietMoves) >= e.QuietLimit ||
		e.Repetition != 0 && int(s.repeats)+1 >= e.Repetition
}

func (s *State) endgameOver(newMaterial bool) bool {
	p, kind := &s.position, s.engine.Endgame
	if kind == rules.TurkishEndgame {
		return newMaterial && p.own.Count() == 1 && p.enemy.Count() == 1
	}
	running := s.endgameLeft > 0
	if running {
		s.endgameLeft--
	}
	if newMaterial {
		// Only the international count runs on through a capture or a crowning.
		limit := 2 * endgameLimit(kind, p)
		if running && limit > 0 && kind == rules.InternationalEndgame {
			limit = min(limit, s.endgameLeft)
		} else {
			running = false
		}
		s.endgameLeft = limit
	}
	return running && s.endgameLeft == 0
}

// endgameLimit returns the moves that each side gets with the material of p, or 0 for no limit.
func endgameLimit(kind rules.Endgame, p *position) int32 {
	strong, weak := p.own, p.enemy
	if strong.And(p.kings).Empty() || weak.And(p.kings).Empty() {
		return 0
	}
	if strong.Count() < weak.Count() {
		strong, weak = weak, strong
	}
	pieces, kings, lone := strong.Count(), strong.And(p.kings).Count(), weak.Count() == 1
	switch total := pieces + weak.Count(); {
	case kind == rules.PoolEndgame:
		if lone && pieces == 3 && kings == 3 {
			return 13
		}
	case total <= 3:
		return 5
	case kind == rules.InternationalEndgame:
		if lone && pieces == 3 {
			return 16
		}
	case lone && kings >= 3:
		return 15
	case total <= 5:
		return 30
	case total <= 7:
		return 60
	}
	return 0
}
