package draughts

import (
	"math/bits"

	"github.com/gry/gry/env"
	"github.com/gry/gry/env/draughts/internal/board"
	"github.com/gry/gry/env/draughts/internal/rules"
)

// This file finds quiet moves, and the pieces that may have a jump, by shifting
// whole boards. Boards that fit in one word have versions that work on it alone.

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
	if !e.OneWord {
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
			open[d] = e.Before(open[d]&free, d)
			if open[d]&kings == 0 {
				alive &^= 1 << d
			}
			dst = appendActions(dst, &e.Action[length][d], open[d]&kings)
		}
	}
	return dst
}

func (e *engine) appendWideSteps(dst []env.Action, p *position) []env.Action {
	free, kings := e.Played.Minus(p.own.Or(p.enemy)), p.own.And(p.kings)
	sliders := kings
	if !e.KingsStepFar() {
		sliders = kings.And(p.supers)
	}
	open := [8]board.Set{free, free, free, free, free, free, free, free}
	for length, alive := 1, e.Directions; alive != 0 && length < board.MaxSize; length++ {
		for ways := alive; ways != 0; ways &= ways - 1 {
			d, movers := lowest(ways), sliders
			if length == 1 && e.manSteps>>d&1 != 0 {
				movers = p.own
			} else if length == 1 {
				movers = kings
			}
			open[d] = e.WideBefore(open[d].And(free), d)
			if open[d].And(sliders).Empty() {
				alive &^= 1 << d
			}
			for from := range open[d].And(movers).All {
				dst = append(dst, env.Action(e.Action[length][d][from]))
			}
		}
	}
	return dst
}

func (e *engine) wideJumpers(p *position) board.Set {
	free, pieces := e.Played.Minus(p.own.Or(p.enemy)), p.kings
	for ways := e.manFirstJumps; ways != 0; ways &= ways - 1 {
		d := lowest(ways)
		pieces = pieces.Or(e.WideBefore(p.enemy.And(e.WideBefore(free, d)), d))
	}
	return pieces.And(p.own)
}

// jumpers returns every piece that has a first jump, and perhaps some that have none.
func (e *engine) jumpers(p *position) (pieces board.Set) {
	if !e.OneWord {
		return e.wideJumpers(p)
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
	for reaching &^= pieces.Lo; reaching != 0; reaching &= reaching - 1 {
		if sq := board.Square(bits.TrailingZeros64(reaching)); e.jumpDirections(sq, free, p.enemy.Lo) != 0 {
			pieces.Lo |= 1 << sq
		}
	}
	return pieces
}

// jumpDirections returns the directions in which, seen from a square of a one-word
// board, the nearest piece is capturable, with room behind it. Every jump lies in one
// of them, and finding them takes no branch that depends on the position.
func (e *engine) jumpDirections(sq board.Square, free, capturable uint64) (facing board.Directions) {
	room, rays := free|capturable&allIf(e.Group != rules.Single), &e.Rays[sq&63]
	for ways := e.Directions; ways != 0; ways &= ways - 1 {
		d := lowest(ways)
		facing |= nearestIn(rays[d]&^free, uint64(e.Shift[d]>>63), capturable&e.Before(room, d)) << d
	}
	return facing
}

// nearestIn returns 1 if the nearest of a ray's pieces is a target. descends is all ones if that is the highest.
func nearestIn(pieces, descends, targets uint64) uint8 {
	pieces &= -pieces | descends
	// Of two disjoint words, the larger holds the highest square.
	return bit(pieces&targets > pieces&^targets)
}
