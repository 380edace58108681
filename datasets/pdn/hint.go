package pdn

import (
	"context"
	"slices"

	"github.com/gry/gry/datasets/pdn/internal/syntax"
	"github.com/gry/gry/env/draughts"
)

// otherRules names the games under which every move of g is legal: the one that
// its tags name, seen from any side, or else the presets, whoever starts.
func (im *importer) otherRules(ctx context.Context, g *syntax.Game) (names []string) {
	replays := func(r *replayer) bool {
		trial := *g
		return r != nil && r.replay(ctx, &trial) == nil
	}
	declared, _ := im.cache.declarations(g)
	for _, d := range declared {
		for _, name := range d.orientations() {
			if t := im.trial(name); replays(t.replayer) {
				return []string{t.name}
			}
		}
	}
	var candidates []string
	if !im.asked.random() {
		candidates = append(candidates, im.asked.name)
	}
	for _, preset := range draughts.Family().Presets {
		if preset.Name != im.asked.name {
			candidates = append(candidates, preset.Name)
		}
	}
	for _, name := range candidates {
		t := im.trial(name)
		legal := replays(t.replayer)
		if !legal && t.replayer != nil && t.moves == 0 && g.Position() == "" {
			t = im.trial(withOption(name, "first", opponent(t.rules.first)))
			legal = replays(t.replayer)
		}
		if legal && !slices.Contains(names, t.name) {
			names = append(names, t.name)
		}
	}
	return names
}

// orientations names d's game, its preset, and it with the other side to start, mirrored, or numbered from the other end.
// The preset comes early, for a wrong numbering can also be undone by swapping the colours.
func (d declaration) orientations() []string {
	others := map[string]string{white: black, black: white, "dark": "light", "light": "dark", "from-white": "from-black", "from-black": "from-white"}
	names := []string{d.name}
	for _, key := range [...]string{"first", "corner", "numbering"} {
		for _, name := range names {
			names = append(names, withOption(name, key, others[d.rules.options[key]]))
		}
	}
	return slices.Insert(names, 1, d.preset)
}

// trial plays under the rules of a name, without their draw rules.
type trial struct {
	name      string // the canonical one, unless that is longer
	*replayer        // nil if the rules cannot be opened
}

func (im *importer) trial(name string) trial {
	t, ok := im.trials[name]
	if ok {
		return t
	}
	if named, err := openRules(name, nil); err == nil {
		if rules, err := openRules(named.noDraws, nil); err == nil {
			t = trial{named.name, newReplayer(rules)}
			if len(name) < len(named.name) {
				t.name = name
			}
		}
	}
	im.trials[name] = t
	return t
}
