// Package scene lets the catalogue's states describe themselves for the page of gry serve, and for pictures.
package scene

import "github.com/gry/gry/env"

// Illustrator describes a state for a drawing. Its values are for JSON, in a
// form that is the game's own.
type Illustrator interface {
	// Scene describes what seat, or an env.Spectator, may know.
	Scene(seat int) any
	// Gesture describes an action that is legal now.
	Gesture(a env.Action) any
}

// Ender is an Illustrator that can name the rule that has ended a game.
type Ender interface {
	// EndRule is a sentence about a game that is over, true for every viewer.
	EndRule() string
}

// Eliminator is an Illustrator of a game that may go on without a seat.
type Eliminator interface {
	// Out says in a sentence, to its player, why a seat will not act again. It is empty while the seat may.
	Out(seat int) string
}

var adapters []func(env.State) Illustrator

// Adapt is called from init by a game whose state is exported, and so must not have these methods.
func Adapt[S env.State](adapt func(S) Illustrator) {
	adapters = append(adapters, func(state env.State) Illustrator {
		if own, ok := state.(S); ok {
			return adapt(own)
		}
		return nil
	})
}

// EndRule returns the sentence of an Ender whose game is over, or else nothing.
func EndRule(state env.State) string {
	illustrator, _ := Of(state)
	if ender, ok := illustrator.(Ender); ok && state.Turn() == env.Nobody {
		return ender.EndRule()
	}
	return ""
}

// Of returns a state's Illustrator, if it has one.
func Of(state env.State) (_ Illustrator, ok bool) {
	for _, adapt := range adapters {
		if illustrator := adapt(state); illustrator != nil {
			return illustrator, true
		}
	}
	illustrator, ok := state.(Illustrator)
	return illustrator, ok
}
