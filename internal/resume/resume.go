// Package resume chooses the rules under which stored work goes on.
package resume

import (
	"fmt"
	"slices"

	"github.com/gry/gry/env"
	"github.com/gry/gry/internal/input"
)

// Game is [env.Continued] for the work in dir, with a warning if that is another game.
func Game(game env.Game, stored env.Identity, dir string, warn func(string)) env.Game {
	continued := env.Continued(game, stored)
	if warn == nil || game == nil {
		return continued
	}
	if now, then := game.Spec(), continued.Spec(); then.Name != now.Name || then.Version != now.Version {
		warn(fmt.Sprintf("%s was begun under version %d of the rules of %s, and goes on under that", dir, stored.Version, stored.Name))
	}
	return continued
}

// Stored returns the game that id describes, given today's game of that name.
// It refuses a version of the rules that this program lacks.
func Stored(game env.Game, id env.Identity) (env.Game, error) {
	version := game.Spec().Version
	if version == id.Version {
		return game, nil
	}
	if versioned, ok := game.(env.Versioned); ok {
		if earlier := versioned.Earlier(id); earlier != nil {
			return earlier, nil
		}
	}
	return nil, input.Errorf("%s was stored under version %d of its rules, but this program has version %d", id.Name, id.Version, version)
}

// SameVariant reports whether two names of a [env.Varier]'s rules mean the same in
// game. A stored one may be spelt as it was before a correction.
func SameVariant(game env.Game, a, b string) bool {
	speller, ok := game.(env.VariantSpeller)
	if a == b || !ok {
		return a == b
	}
	first, firstErr := speller.VariantOptions(a)
	second, secondErr := speller.VariantOptions(b)
	return firstErr == nil && secondErr == nil && slices.EqualFunc(first, second, func(x, y env.Option) bool { return x.Value == y.Value })
}
