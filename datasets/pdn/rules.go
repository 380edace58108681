package pdn

import (
	"cmp"
	"slices"
	"strconv"
	"strings"

	"github.com/gry/gry/datasets/pdn/internal/syntax"
	"github.com/gry/gry/env"
	"github.com/gry/gry/env/draughts"
	"github.com/gry/gry/internal/input"
	"github.com/gry/gry/internal/option"
)

const (
	white, black = "white", "black"
	// housePreset, typed alone, stands for whatever rules a file carries.
	housePreset = "warcaby"
	maxSteps    = 1_000_000 // the largest max_steps
)

// ruleSet is a game, with what PDN needs to know of it.
type ruleSet struct {
	*draughts.Game
	name string
	// noDraws names the same play with no draw rule and the largest max_steps.
	noDraws string
	// first is the colour that a result names first.
	first   string
	options map[string]string
}

// openRules reads no file, since name may come from a tag. files holds the pool that it may name.
func openRules(name string, files map[string]string) (*ruleSet, error) {
	game, err := draughts.NewConfined(name, files)
	if err != nil {
		return nil, err
	}
	return newRuleSet(game)
}

func rebuildRules(id env.Identity) (*ruleSet, error) {
	game, err := draughts.Rebuild(id)
	if err != nil {
		return nil, err
	}
	return newRuleSet(game)
}

func newRuleSet(game *draughts.Game) (r *ruleSet, err error) {
	r = &ruleSet{Game: game, name: game.CurrentName(), options: map[string]string{}}
	for _, o := range game.Options() {
		r.options[o.Key] = o.Value
	}
	r.first = r.options["first"]
	if strings.Contains(r.name, "fen=") { // which leaves first without effect
		r.first = black
		if strings.HasPrefix(gameTypes[game.Preset()].details, "W") && game.Preset() != housePreset {
			r.first = white
		}
	}
	r.noDraws, err = noDrawsName(game)
	return r, err
}

func noDrawsName(game *draughts.Game) (string, error) {
	game, err := game.WithoutDrawRules()
	if err != nil {
		return "", err
	}
	name := withOption(game.Spec().Name, "max_steps", strconv.Itoa(maxSteps))
	if game, err = draughts.NewConfined(name, game.Spec().Files); err != nil {
		return "", err
	}
	return game.Spec().Name, nil
}

// withOption sets one option in a game's name. A name that cannot be parsed stays as it is.
func withOption(game, key, value string) string {
	name, err := option.Parse(game)
	if err != nil {
		return game
	}
	name.Pairs = append(slices.DeleteFunc(name.Pairs, func(p option.Pair) bool { return p.Key == key }), option.Pair{Key: key, Value: value})
	return name.String()
}

func opponent(color string) string {
	if color == white {
		return black
	}
	return white
}

func (r *ruleSet) random() bool { return r.Spec().Chance }

// mirrored reports whether a1 is not played on.
func (r *ruleSet) mirrored() bool {
	return r.options["lines"] == "diagonal" && r.options["squares"] != r.options["corner"]
}

// admits reports whether a user who names r has asked for games under carried.
func (r *ruleSet) admits(carried *ruleSet) bool {
	base, _, _ := strings.Cut(carried.name, ":")
	return r.noDraws == carried.noDraws || r.name == housePreset || r.name == base
}

// holds reports whether a dataset of r can store a game played under other.
// Where rules are drawn, any change of options makes a seed draw other rules.
func (r *ruleSet) holds(other *ruleSet) bool {
	if r.random() {
		return r.name == other.name && r.Spec().Version == other.Spec().Version
	}
	return r.noDraws == other.noDraws
}

// seatOf returns the seat that plays a colour.
func seatOf(state *draughts.State, color string) int {
	if state.Color(0) == color {
		return 0
	}
	return 1
}

// ruleCache opens each name once. It forgets all when it is full.
type ruleCache struct {
	files    map[string]string
	opened   map[rulesKey]openedRules
	declared map[rulesTag]declaration
}

const cacheLimit = 32

// newRuleCache returns a cache that knows the pool of game, if it has one.
func newRuleCache(game env.Game) ruleCache {
	return ruleCache{game.Spec().Files, map[rulesKey]openedRules{}, map[rulesTag]declaration{}}
}

// rulesKey has version 0 for today's rules.
type rulesKey struct {
	name    string
	version int
}

type openedRules struct {
	rules *ruleSet
	err   error
}

func (c ruleCache) open(name string) (*ruleSet, error) { return c.load(rulesKey{name: name}) }

// carried returns the rules in g's tags. Without a version they have the first, as in the earliest exports.
func (c ruleCache) carried(g *syntax.Game) (*ruleSet, error) {
	text := cmp.Or(g.Tag(syntax.GryVersion), "1")
	version, err := strconv.Atoi(text)
	if err != nil || version < 1 {
		return nil, input.Errorf("%s is %s, not a number from 1", syntax.GryVersion, input.Quote(text))
	}
	return c.load(rulesKey{g.Tag(syntax.GryGame), version})
}

func (c ruleCache) load(key rulesKey) (*ruleSet, error) {
	opened, ok := c.opened[key]
	if !ok {
		if len(c.opened) == cacheLimit {
			clear(c.opened)
		}
		if key.version == 0 {
			opened.rules, opened.err = openRules(key.name, c.files)
		} else {
			opened.rules, opened.err = rebuildRules(env.Identity{Name: key.name, Version: key.version, Files: c.files})
		}
		c.opened[key] = opened
	}
	return opened.rules, opened.err
}
