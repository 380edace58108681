package web

import (
	"context"
	"slices"
	"strings"

	"github.com/gry/gry/env"
	"github.com/gry/gry/internal/option"
)

func optionsOf(game env.Game) []env.Option {
	if describer, ok := game.(env.Describer); ok {
		return describer.Options()
	}
	return nil
}

func without(name option.Name, key string) option.Name {
	name.Pairs = slices.DeleteFunc(slices.Clone(name.Pairs), func(p option.Pair) bool { return p.Key == key })
	return name
}

func with(name option.Name, pair option.Pair) option.Name {
	name = without(name, pair.Key)
	name.Pairs = append(name.Pairs, pair)
	return name
}

// faults finds the options that keep a draft from being a game, and returns the
// game's options without them. Of two that conflict, it blames the later.
func (s *server) faults(ctx context.Context, draft option.Name) (options []env.Option, faults map[string]string) {
	accepted := option.Name{Base: draft.Base}
	game, err := s.workspace.Game(ctx, accepted.String())
	if err != nil {
		return nil, nil
	}
	options = optionsOf(game)
	left := slices.DeleteFunc(slices.Clone(draft.Pairs), func(p option.Pair) bool {
		return !slices.ContainsFunc(options, func(o env.Option) bool { return o.Key == p.Key })
	})
	// One option may need another that comes after it.
	for before := len(left) + 1; len(left) < before && ctx.Err() == nil; {
		before, faults = len(left), map[string]string{}
		left = slices.DeleteFunc(left, func(pair option.Pair) bool {
			trial := with(accepted, pair)
			game, err := s.workspace.Game(ctx, trial.String())
			if err != nil {
				faults[pair.Key] = s.workspace.Relative(err.Error())
				return false
			}
			accepted, options = trial, optionsOf(game)
			return true
		})
	}
	return options, faults
}

// remarks finds the options of a valid draft, and the items of its lists, without which it is the same game.
func (s *server) remarks(ctx context.Context, draft option.Name, game env.Game) map[string]string {
	same := func(name option.Name) bool {
		other, err := s.workspace.Game(ctx, name.String())
		return err == nil && other.Spec().Name == game.Spec().Name
	}
	remarks := map[string]string{}
	for _, o := range optionsOf(game) {
		at := slices.IndexFunc(draft.Pairs, func(p option.Pair) bool { return p.Key == o.Key })
		switch {
		case at < 0:
		case same(without(draft, o.Key)):
			remarks[o.Key] = "This makes no difference: the rules are the same without it."
		case o.Kind == "list":
			idle := idleItems(strings.Split(draft.Pairs[at].Value, "/"), func(items []string) bool {
				return same(with(draft, option.Pair{Key: o.Key, Value: strings.Join(items, "/")}))
			})
			if len(idle) > 0 {
				remarks[o.Key] = "The rules are the same without " + strings.Join(idle, " and ") + "."
			}
		}
	}
	return remarks
}

// idleItems returns those that a list can do without, all at once.
func idleItems(items []string, same func(items []string) bool) (idle []string) {
	for i := len(items) - 1; i >= 0 && len(items) > 1; i-- {
		if fewer := slices.Delete(slices.Clone(items), i, i+1); same(fewer) {
			idle, items = slices.Insert(idle, 0, items[i]), fewer
		}
	}
	return idle
}
