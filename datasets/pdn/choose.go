package pdn

import (
	"errors"

	"github.com/gry/gry/datasets/pdn/internal/syntax"
	"github.com/gry/gry/internal/input"
)

// errDrawRules says that the import must begin again, without the draw rules and
// max_steps of its first game. They stay only if every game to be stored carries
// just those, and ends where they end it.
var errDrawRules = errors.New("the games differ in their draw rules")

// rulesOf returns the rules that g is read under: those it carries, or else those asked for.
func (im *importer) rulesOf(g *syntax.Game) (*ruleSet, error) {
	if g.Tag(syntax.GryGame) == "" {
		if im.asked.random() {
			return nil, input.Errorf("it carries no rules, which a game that draws its rules needs; name one rule set")
		}
		return im.cache.open(im.asked.noDraws)
	}
	carried, err := im.cache.carried(g)
	if err != nil {
		return nil, input.Errorf("its %s tag cannot be used: %w", syntax.GryGame, err)
	}
	if !im.asked.admits(carried) {
		return nil, input.Errorf("it carries the rules %s, not %s; import it as %s to use its own", carried.name, im.asked.name, housePreset)
	}
	return carried, nil
}

// readable finds what is wrong with g under any rules.
func (im *importer) readable(g *syntax.Game) *syntax.Fault {
	if _, err := im.cache.declarations(g); err != nil {
		return gameFault(g, err)
	}
	return g.Fault
}

// admit finds what is wrong with g before any move is played. The first game
// that passes sets the dataset's rules.
func (im *importer) admit(g *syntax.Game) *syntax.Fault {
	if fault := im.readable(g); fault != nil {
		return fault
	}
	own, err := im.rulesOf(g)
	if err != nil {
		return gameFault(g, err)
	}
	if im.replayer == nil {
		im.replayer = newReplayer(own)
	}
	switch stored := im.replayer.rules; {
	case !stored.holds(own):
		return gameFault(g, input.Errorf("its rules are %s, but the dataset's are %s; import it apart", own.name, stored.name))
	case own.name != stored.name && stored.mayRelax():
		return gameFault(g, errDrawRules)
	}
	return nil
}

// mayRelax reports whether r has draw rules or a max_steps that an import can turn off.
func (r *ruleSet) mayRelax() bool { return !r.random() && r.name != r.noDraws }
