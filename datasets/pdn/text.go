package pdn

import (
	"cmp"
	"context"
	"errors"
	"slices"
	"strings"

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
// tags name, or else game, or else, with a warning, the preset under which it and
// most of the others are legal. Draw rules are turned off for a game that plays on
// past one. A game that cannot be replayed is skipped, and if none is left Parse fails.
func Parse(ctx context.Context, game env.Game, text string, options Options) (games []Game, err error) {
	im, err := newImporter(game, options)
	if err != nil {
		return nil, err
	}
	s, asked := source{name: "the text", text: &text}, im.asked
	others, err := im.likeliestRules(ctx, &s)
	if err != nil {
		return nil, err
	}
	err = im.readFile(ctx, &s, func(ctx context.Context, at Skip, g *syntax.Game) error {
		im.asked, at.File = asked, ""
		if fault := im.replayUnderAny(ctx, at, g, others[at.Game]); fault != nil {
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

// likeliestRules names, by game number, other rules for each game that is illegal under its own.
// They are those that fit most such games of the text, and among them plain presets if there are any.
func (im *importer) likeliestRules(ctx context.Context, s *source) (map[int][]string, error) {
	others, fitting := map[int][]string{}, map[string]int{}
	_, err := s.each(ctx, im.encoding, func(number int, g *syntax.Game) error {
		if own, fault := im.replayUnderOwn(ctx, g); own != nil && fault != nil && g.Tag(syntax.GryGame) == "" {
			others[number] = im.otherRules(ctx, g)
		}
		for _, name := range others[number] {
			fitting[name]++
		}
		return nil
	})
	likelier := func(a, b string) int {
		return cmp.Or(fitting[b]-fitting[a], strings.Count(a, ":")-strings.Count(b, ":"))
	}
	for number, names := range others {
		if len(names) > 0 {
			best := slices.MinFunc(names, likelier)
			others[number] = slices.DeleteFunc(names, func(name string) bool { return likelier(name, best) > 0 })
		}
	}
	return others, err
}

// replayUnderAny replays g under its own rules, or else the first of the others.
func (im *importer) replayUnderAny(ctx context.Context, at Skip, g *syntax.Game, others []string) *syntax.Fault {
	own, fault := im.replayUnderOwn(ctx, g)
	if fault == nil || len(others) == 0 {
		return fault
	}
	if other, err := im.cache.open(others[0]); err != nil || im.replayUnder(ctx, other, g) != nil {
		return fault
	}
	text := "it is read as " + others[0] + ", under which it is legal"
	if len(others) > 1 {
		text += ", as it is under " + strings.Join(others[1:], ", ")
	}
	im.warnAt(at, fault.Line, text+"; under "+own.name+", "+fault.Err.Error())
	return nil
}

// replayUnderOwn also returns g's own rules, unless it cannot be read at all.
func (im *importer) replayUnderOwn(ctx context.Context, g *syntax.Game) (*ruleSet, *syntax.Fault) {
	if fault := im.readable(g); fault != nil {
		return nil, fault
	}
	rules, err := im.ownRules(g)
	if err != nil {
		return nil, gameFault(g, err)
	}
	return rules, im.replayUnder(ctx, rules, g)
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
