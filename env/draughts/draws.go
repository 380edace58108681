package draughts

import (
	"math"

	"github.com/gry/gry/env/draughts/internal/rules"
)

// shortestCycle is the fewest moves after which a position can occur again.
const shortestCycle = 4

// drawCounters count toward quiet_limit and the endgame limits.
type drawCounters struct {
	quietMoves  int32
	endgameLeft int32 // moves until an endgame limit draws; 0 if none is running
}

// countStep counts a quiet move, and reports whether the position before it may yet count as repeated.
func (d *drawCounters) countStep(e *engine, manAdvances, promotes bool) bool {
	d.quietMoves++
	if manAdvances {
		d.quietMoves = 0
	}
	return (!manAdvances || e.BackMove) && !promotes && e.Repetition != 0
}

// occurrences counts a position among the hashes of those before it that had the same side to move.
func occurrences(history []uint64, now uint64) (n int32) {
	for i := len(history) - shortestCycle; i >= 0; i -= 2 {
		n += int32(bit(history[i] == now))
	}
	return n
}

// limitReached reports whether quiet_limit or repetition draws.
func (e *engine) limitReached(quietMoves, repeats int32) bool {
	return e.QuietLimit != 0 && int(quietMoves) >= e.QuietLimit || e.Repetition != 0 && int(repeats)+1 >= e.Repetition
}

func (d *drawCounters) movesLeft(e *engine) int {
	left := math.MaxInt32
	if e.QuietLimit != 0 {
		left = max(e.QuietLimit-int(d.quietMoves), 0)
	}
	if d.endgameLeft != 0 {
		left = min(left, int(d.endgameLeft))
	}
	return left
}

// material is each side's number of pieces, and of kings among them.
type material struct{ own, enemy, ownKings, enemyKings int }

// endgameRunsOut counts the move that led to p, and reports whether an endgame limit draws.
func (d *drawCounters) endgameRunsOut(kind rules.Endgame, newMaterial bool, p *position) bool {
	if !newMaterial || kind == rules.NoEndgame {
		return d.countEndgame()
	}
	return d.restartEndgame(kind, material{p.own.Count(), p.enemy.Count(), p.own.And(p.kings).Count(), p.enemy.And(p.kings).Count()})
}

// countEndgame is endgameRunsOut for a move that leaves the material as it was.
func (d *drawCounters) countEndgame() bool {
	if d.endgameLeft == 0 {
		return false
	}
	d.endgameLeft--
	return d.endgameLeft == 0
}

// restartEndgame is endgameRunsOut for a move that leads to new material.
func (d *drawCounters) restartEndgame(kind rules.Endgame, m material) bool {
	if kind == rules.TurkishEndgame {
		return m.own == 1 && m.enemy == 1
	}
	limit := 2 * endgameLimit(kind, m)
	// Only the international count runs on through a capture or a crowning.
	if d.endgameLeft > 0 && limit > 0 && kind == rules.InternationalEndgame {
		d.endgameLeft = min(limit, d.endgameLeft-1)
		return d.endgameLeft == 0
	}
	d.endgameLeft = limit
	return false
}

// endgameLimit returns the moves that each side gets with some material, or 0 for no limit.
func endgameLimit(kind rules.Endgame, m material) int32 {
	if m.ownKings == 0 || m.enemyKings == 0 {
		return 0
	}
	pieces, kings, lone := m.own, m.ownKings, m.enemy == 1
	if m.own < m.enemy {
		pieces, kings, lone = m.enemy, m.enemyKings, m.own == 1
	}
	switch total := m.own + m.enemy; {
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
