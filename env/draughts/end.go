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

// resultWithoutMoves returns 1, 0 or -1 for a side that has no move, or no opponent.
func (e *engine) resultWithoutMoves(p *position) int {
	lead := p.own.Count() - p.enemy.Count()
	switch {
	case p.own.Empty():
		return -1
	case p.enemy.Empty():
		return 1
	case e.Blocked == rules.BlockedDraws:
		return 0
	case e.Blocked == rules.BlockedLoses, lead < 0, lead == 0 && e.BlockedEqual == rules.EqualLoses:
		return -1
	case lead > 0 && e.BlockedMore == rules.MoreWins:
		return 1
	}
	return 0
}

// drawnByRule brings the draw counters up to a new position, and reports whether one has run out.
func (s *State) drawnByRule(newMaterial bool) bool {
	if len(s.history) >= shortestCycle {
		s.repeats = occurrences(s.history, s.position.hash())
	}
	return s.endgameRunsOut(s.engine.Endgame, newMaterial, &s.position) || s.engine.limitReached(s.quietMoves, s.repeats)
}
