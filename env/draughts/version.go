package draughts

import (
	"github.com/gry/gry/env"
	"github.com/gry/gry/env/draughts/internal/rules"
	"github.com/gry/gry/internal/resume"
)

// Rebuild builds the game that a stored file describes, under the version of
// the rules that it was stored with. It reads no file.
func Rebuild(id env.Identity) (*Game, error) {
	game, err := NewConfined(id.Name, id.Files)
	if err != nil {
		return nil, err
	}
	stored, err := resume.Stored(game, id)
	if err != nil {
		return nil, err
	}
	return stored.(*Game), nil
}

// Earlier is part of env.Versioned.
func (g *Game) Earlier(stored env.Identity) env.Game {
	if stored.Version < 1 || stored.Version >= rules.Version || stored.Name == g.spec.Name && stored.Version == g.spec.Version {
		return nil
	}
	earlier, err := buildConfined(stored.Name, g.spec.Files, stored.Version)
	if err != nil || earlier.spec.Version != stored.Version {
		return nil
	}
	if earlier.CurrentName() == g.CurrentName() {
		return earlier
	}
	// The canonical name will not do, since it may start from another preset than the corrected one.
	if meant, err := buildConfined(g.given, g.spec.Files, stored.Version); err == nil && meant.spec.Name == earlier.spec.Name {
		return earlier
	}
	return nil
}

// OriginalName returns the name that fixed rules had under version 1. No correction
// changes it, so a seed may depend on it. A game that draws its rules returns the name in its Spec.
func (g *Game) OriginalName() string {
	if g.sampler != nil {
		return g.spec.Name
	}
	return g.spelt.OriginalName()
}

// CurrentName is part of env.Versioned. A game that draws its rules has only the name in its Spec.
func (g *Game) CurrentName() string {
	if g.sampler != nil {
		return g.spec.Name
	}
	return g.spelt.Name()
}
