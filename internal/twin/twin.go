// Package twin lets a network play a game that it was trained on under other
// options of the observation. A twin is the game as such a network observes it.
package twin

import "github.com/gry/gry/env"

// Game is a twin. Its Spec differs only in Planes, so it serves an agent, and is not to be recorded.
type Game interface {
	env.Game
	// Adopt makes dst, a state of the twin, a copy of src, a state of the game.
	Adopt(dst, src env.State)
	// Advice returns the options that give the game this observation, or "" if none do.
	Advice() string
}

// Source gives the twins of a game that hides nothing.
type Source interface {
	// Twins returns the game under other observations, first that of the
	// game named trainedOn, which may be empty or of another family.
	Twins(trainedOn string) []Game
	// Within reports whether another game plays, or may draw, all the rules that this one does.
	Within(trainedOn env.Identity) bool
}

var adapters []func(env.Game) Source

// Adapt is called from init by a family whose game is exported, and so must not have a Source's methods.
func Adapt[G any](adapt func(G) Source) {
	adapters = append(adapters, func(game env.Game) Source {
		if own, ok := game.(G); ok {
			return adapt(own)
		}
		return nil
	})
}

func sourceOf(game env.Game) (_ Source, ok bool) {
	for _, adapt := range adapters {
		if source := adapt(game); source != nil {
			return source, true
		}
	}
	return nil, false
}

// Within is that of the game's Source, and false without one.
func Within(game env.Game, trainedOn env.Identity) bool {
	source, ok := sourceOf(game)
	return ok && source.Within(trainedOn)
}

// Fit returns game if check accepts its spec, and otherwise the first of its
// twins that check accepts. If there is none, the error is that of the game
// itself. trainedOn names a network's own game, if it is known.
func Fit(game env.Game, trainedOn string, check func(*env.Spec) error) (env.Game, error) {
	misfit := check(game.Spec())
	if source, ok := sourceOf(game); ok && misfit != nil {
		for _, twin := range source.Twins(trainedOn) {
			if check(twin.Spec()) == nil {
				return twin, nil
			}
		}
	}
	return game, misfit
}
