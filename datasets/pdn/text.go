package pdn

import (
	"context"
	"errors"
	"slices"

	"github.com/gry/gry/datasets"
	"github.com/gry/gry/datasets/pdn/internal/syntax"
	"github.com/gry/gry/env"
)

// Game is an episode, with the rules under which it was played.
type Game struct {
	Rules   env.Game
	Episode *datasets.Episode
}

// Parse replays the games of a text, each under rules of its own: those that its
// tags name, or else game, or else, with a warning, a preset under which it is
// legal. Draw rules are turned off for a game that plays on past one. A game
// that cannot be replayed is skipped, and if none is left Parse fails.
func Parse(ctx context.Context, game env.Game, text string, options Options) (games []Game, err error) {
	im, err := newImporter(game, options)
	if err != nil {
		return nil, err
	}
	s, asked := source{name: "the text", text: &text}, im.asked
	err = im.readFile(ctx, &s, func(ctx context.Context, at Skip, g *syntax.Game) error {
		im.asked, at.File = asked, ""
		if fault := im.replayUnderOwnRules(ctx, at, g); fault != nil {
			im.skip(at, fault)
			return ctx.Err()
		}
		r := im.replayer
		e := r.recorder.Episode().Clone()
		e.Index = len(games)
		r.describe(e, g, im.firstScorer(g))
		games = append(games, Game{r.rules.Game, e})
		im.asked = r.rules
		im.warnAmbiguities(at, g)
		im.warnOfResult(at, g)
		return nil
	})
	if err == nil && len(games) == 0 {
		err = im.noGame("read", s)
	}
	return games, err
}

func (im *importer) replayUnderOwnRules(ctx context.Context, at Skip, g *syntax.Game) *syntax.Fault {
	if fault := im.readable(g); fault != nil {
		return fault
	}
	rules, err := im.ownRules(g)
	if err != nil {
		return gameFault(g, err)
	}
	fault := im.replayUnder(ctx, rules, g)
	if fault == nil || g.Tag(syntax.GryGame) != "" {
		return fault
	}
	for _, name := range im.otherRules(ctx, g) {
		if other, err := im.cache.open(name); err == nil && im.replayUnder(ctx, other, g) == nil {
			im.warnAt(at, fault.Line, "under "+rules.name+", "+fault.Err.Error()+"; it is read as "+name+", under which it is legal")
			return nil
		}
	}
	return fault
}

// ownRules returns the rules that g carries, or else those asked for unless its tags name others.
func (im *importer) ownRules(g *syntax.Game) (*ruleSet, error) {
	if g.Tag(syntax.GryGame) != "" {
		return im.cache.carried(g)
	}
	declared, err := im.cache.declarations(g)
	other := slices.IndexFunc(declared, func(d declaration) bool { return !d.fits(im.asked, g.Position() != "") })
	if other >= 0 {
		return declared[other].rules, err
	}
	return im.asked, err
}

func (im *importer) replayUnder(ctx context.Context, rules *ruleSet, g *syntax.Game) *syntax.Fault {
	im.replayer = newReplayer(rules)
	trial := *g // which a replay may change
	fault := im.replayer.replay(ctx, &trial)
	if fault == nil {
		*g = trial
	} else if errors.Is(fault.Err, errOver) && rules.mayRelax() {
		relaxed, err := im.cache.open(rules.noDraws)
		if err != nil {
			return gameFault(g, err)
		}
		return im.replayUnder(ctx, relaxed, g)
	}
	return fault
}

// Format returns an episode of a game of draughts as [Export] writes it. Its steps need hold only their actions.
func Format(game env.Game, e *datasets.Episode) (string, error) {
	x, err := newExporter(game.Spec().Identity)
	if err != nil {
		return "", err
	}
	text, err := x.appendGame(nil, e, nil)
	return string(text), err
}
