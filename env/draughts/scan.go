package draughts

import (
	"math/bits"
	"slices"

	"github.com/gry/gry/env"
	"github.com/gry/gry/env/draughts/internal/board"
	"github.com/gry/gry/env/draughts/internal/rules"
)

// This file finds quiet moves, and the pieces that may have a jump, by shifting
// whole boards. Boards wider than a word are walked piece by piece.

func lowest(directions board.Directions) board.Direction {
	return board.Direction(bits.TrailingZeros8(directions)) & 7
}

func appendActions(dst []env.Action, actions *[256]int16, starts uint64) []env.Action {
	for ; starts != 0; starts &= starts - 1 {
		dst = append(dst, env.Action(actions[uint8(bits.TrailingZeros64(starts))]))
	}
	return dst
}

// appendSteps appends the quiet moves in ascending order.
func (e *engine) appendSteps(dst []env.Action, p *position) []env.Action {
	if !e.Narrow {
		return e.appendWideSteps(dst, p)
	}
	free := e.Played.Lo &^ (p.own.Lo | p.enemy.Lo)
	kings := p.own.Lo & p.kings.Lo
	for ways := e.manSteps; ways != 0; ways &= ways - 1 {
		d := lowest(ways)
		dst = appendActions(dst, &e.Action[1][d], p.own.Lo&e.Before(free, d))
	}
	if kings == 0 {
		return dst
	}
	for ways := e.Directions &^ e.manSteps; ways != 0; ways &= ways - 1 {
		d := lowest(ways)
		dst = appendActions(dst, &e.Action[1][d], kings&e.Before(free, d))
	}
	if !e.KingsStepFar() {
		kings &= p.supers.Lo
	}
	if kings != 0 {
		dst = e.appendSlides(dst, kings, free)
	}
	return dst
}

// appendSlides appends the quiet moves of two squares or more.
func (e *engine) appendSlides(dst []env.Action, kings, free uint64) []env.Action {
	var open [8]uint64 // by direction, the squares with enough free ones ahead
	for ways := e.Directions; ways != 0; ways &= ways - 1 {
		open[lowest(ways)] = e.Before(free, lowest(ways))
	}
	for length, alive := 2, e.Directions; alive != 0 && length < board.MaxSize; length++ {
		for ways := alive; ways != 0; ways &= ways - 1 {
			d := lowest(ways)
			if open[d] = e.Before(open[d]&free, d); open[d]&kings == 0 {
				alive &^= 1 << d
			}
			dst = appendActions(dst, &e.Action[length][d], open[d]&kings)
		}
	}
	return dst
}

func (e *engine) appendWideSteps(dst []env.Action, p *position) []env.Action {
	mark, free := len(dst), e.Played.Minus(p.own.Or(p.enemy))
	for from := range p.own.All {
		ways, far := e.manSteps, false
		if r := p.rankAt(from); r != man {
			ways, far = e.Directions, r == superking || e.KingsStepFar()
		}
		for ; ways != 0; ways &= ways - 1 {
			d := lowest(ways)
			for to, length := e.Next[d][from], 1; free.Has(to) && (far || length == 1); to, length = e.Next[d][to], length+1 {
				dst = append(dst, env.Action(e.Action[length][d][from]))
			}
		}
	}
	slices.Sort(dst[mark:])
	return dst
}

// jumpers returns every piece that has a first jump, and perhaps some that have none.
func (e *engine) jumpers(p *position) (pieces board.Set) {
	if !e.Narrow {
		return p.own
	}
	free := e.Played.Lo &^ (p.own.Lo | p.enemy.Lo)
	for ways := e.Directions; ways != 0; ways &= ways - 1 {
		d := lowest(ways)
		able := p.own.Lo & (p.kings.Lo | allIf(e.manFirstJumps>>d&1 != 0))
		pieces.Lo |= able & e.Before(p.enemy.Lo&e.Before(free, d), d)
	}
	reaching := p.own.Lo & p.supers.Lo
	if e.KingsJumpFar() || e.Group != rules.Single {
		reaching = p.own.Lo & p.kings.Lo
	}
	if reaching != 0 {
		reaching &= e.facingPrey(p, free)
	}
	pieces.Lo |= reaching
	return pieces
}

// facingPrey returns the squares of a narrow board from which, past any free
// squares, lie enemy pieces with a free square behind.
func (e *engine) facingPrey(p *position, free uint64) (facing uint64) {
	for ways := e.Directions; ways != 0; ways &= ways - 1 {
		d := lowest(ways)
		through := free
		if e.Group != rules.Single {
			through |= p.enemy.Lo
		}
		for ray := p.enemy.Lo & e.Before(free, d); ray != 0; ray &= through {
			ray = e.Before(ray, d)
			facing |= ray
		}
	}
	return facing
}
