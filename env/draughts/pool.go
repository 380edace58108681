package draughts

import (
	"embed"
	"fmt"
	"math/rand/v2"
	"strings"

	"github.com/gry/gry/env"
	"github.com/gry/gry/env/draughts/internal/rules"
	"github.com/gry/gry/internal/input"
	"github.com/gry/gry/internal/rulefile"
)

//go:embed pools/*.toml
var builtinPools embed.FS

var poolFiles = rulefile.Kind{Noun: "pool", Builtins: builtinPools, Words: []string{"fixed", "random"}}

// Member is a rule set in a pool's list.
type Member struct {
	// Name is canonical, as an episode's Variant is.
	Name string
	// Weight is the probability that an episode draws it.
	Weight float64
}

// Members returns the distinct rule sets of a pool that lists them, in the
// order in which they are first listed; a table of weights is taken in the
// order of its keys. For any other game it returns nil.
func (g *Game) Members() []Member {
	if g.sampler == nil {
		return nil
	}
	var members []Member
	var total float64
	for i, m := range g.sampler.Members() {
		members, total = append(members, Member{g.sampler.MemberName(i), m.Weight}), total+m.Weight
	}
	for i := range members {
		members[i].Weight /= total
	}
	return members
}

// SampleRules draws a rule set as an episode would, and returns its canonical
// name. A game of fixed rules returns its own.
func (g *Game) SampleRules(random *rand.Rand) string {
	if g.sampler == nil {
		return g.spec.Name
	}
	return g.sampler.Draw(random)
}

// RuleOptions returns fixed rules fully spelt: every option of the board, the
// start and the play. Unlike in Options, one that has no effect beside the others
// has a standard value, whatever the preset, so that rule sets can be grouped by option.
func (g *Game) RuleOptions() []env.Option { return g.spelt.Spelt() }

// DrawsRules is part of env.VariantSpeller.
func (g *Game) DrawsRules() bool { return g.sampler != nil }

// VariantOptions is part of env.VariantSpeller. It gives the RuleOptions of a
// canonical name, which it reads under the game's version of the rules.
func (g *Game) VariantOptions(variant string) ([]env.Option, error) {
	request, err := rules.ParseVersion(variant, g.spec.Version)
	if err != nil {
		return nil, err
	}
	if request.Source != rules.Fixed {
		return nil, input.Errorf("%s draws its rules; name one rule set", input.Quote(variant))
	}
	return request.Spelt(), nil
}

func loadPool(request *rules.Request, files map[string]string) (kept map[string]string, _ error) {
	if request.Pool == "" {
		return nil, nil
	}
	source, err := poolFiles.Find(request.Pool, files)
	if err != nil {
		return nil, err
	}
	return source.Files(), request.LoadPool(source)
}

// describeDraw says what each episode draws.
func (g *Game) describeDraw() string {
	const maxListed = 12
	drawn := strings.Join(g.sampler.Drawn(), ", ")
	switch count := len(g.sampler.Members()); {
	case g.spelt.Pool == "":
		return "Each episode draws these options, keeping the value shown half the time: " + drawn + "."
	case count == 0 && drawn == "":
		return "The pool holds one rule set."
	case count == 0:
		return "Each episode draws these options: " + strings.Join(g.sampler.DescribeNodes(), "; ") + "."
	case count > maxListed:
		return fmt.Sprintf("Each episode draws one of %d rule sets, which differ in: %s.", count, drawn)
	}
	var listed []string
	for _, m := range g.Members() {
		listed = append(listed, fmt.Sprintf("%s (%.3g%%)", m.Name, 100*m.Weight))
	}
	return "Each episode draws one of these rule sets: " + strings.Join(listed, "; ") + "."
}
