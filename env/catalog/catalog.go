// Package catalog builds the games that gry ships from their names, such as
// checkers or warcaby:size=10,priority=most/kings.
package catalog

import (
	"github.com/gry/gry/env"
	"github.com/gry/gry/env/draughts"
	"github.com/gry/gry/env/krol"
	"github.com/gry/gry/env/skarbunek"
	"github.com/gry/gry/env/troniki"
	"github.com/gry/gry/internal/input"
	"github.com/gry/gry/internal/option"
	"github.com/gry/gry/internal/resume"
)

// Families returns every family of games.
func Families() []env.Family {
	return []env.Family{
		draughts.Family(),
		troniki.Family(),
		krol.Family(),
		skarbunek.Family(),
	}
}

// Open builds the game that a user's name stands for.
func Open(name string) (env.Game, error) { return open(name, nil) }

// OpenConfined is Open that reads no file. files holds the text of any that
// the name may refer to, by path or by hash.
func OpenConfined(name string, files map[string]string) (env.Game, error) {
	if files == nil {
		files = map[string]string{}
	}
	return open(name, files)
}

// Rebuild builds the game that a stored file describes, reading no other file.
// Corrected rules are built as they were, and a version that this program lacks is refused.
func Rebuild(id env.Identity) (env.Game, error) {
	game, err := OpenConfined(id.Name, id.Files)
	if err != nil {
		return nil, err
	}
	return resume.Stored(game, id)
}

func open(name string, files map[string]string) (env.Game, error) {
	parsed, err := option.Parse(name)
	if err != nil {
		return nil, err
	}
	var known []string
	for _, family := range Families() {
		names := presetNames(family)
		if option.Among(parsed.Base, names...) || family.Claims != nil && family.Claims(parsed.Base) {
			return family.Open(name, files)
		}
		known = append(known, names...)
	}
	return nil, input.Unknown("game", parsed.Base, known)
}

func presetNames(family env.Family) []string {
	var names []string
	for _, preset := range family.Presets {
		names = append(append(names, preset.Name), preset.Aliases...)
	}
	return names
}
