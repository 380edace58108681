package pdn

import (
	"slices"
	"strconv"
	"strings"

	"github.com/gry/gry/env"
	"github.com/gry/gry/env/draughts"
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
	r := &ruleSet{Game: game, name: game.Spec().Name, options: map[string]string{}}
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
	return r.name == other.name || !r.random() && r.noDraws == other.noDraws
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
	opened   map[string]openedRules
	declared map[rulesTag]declaration
}

const cacheLimit = 32

// newRuleCache returns a cache that knows the pool of game, if it has one.
func newRuleCache(game env.Game) ruleCache {
	return ruleCache{game.Spec().Files, map[string]openedRules{}, map[rulesTag]declaration{}}
}

type openedRules struct {
	rules *ruleSet
	err   error
}

func (c ruleCache) open(name string) (*ruleSet, error) {
	opened, ok := c.opened[name]
	if !ok {
		if len(c.opened) == cacheLimit {
			clear(c.opened)
		}
		opened.rules, opened.err = openRules(name, c.files)
		c.opened[name] = opened
	}
	return opened.rules, opened.err
}
