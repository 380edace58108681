package troniki

import (
	"fmt"
	"math"
	"slices"

	"github.com/gry/gry/env"
	"github.com/gry/gry/internal/input"
	"github.com/gry/gry/internal/option"
)

const (
	baseName = "troniki"
	version  = 1
	maxSeats = 6
)

// Family returns Troniki's entry for a catalogue.
func Family() env.Family {
	return env.Family{
		Name:    baseName,
		Presets: []env.Preset{{Name: baseName, Summary: "A card game of hidden, simultaneous plays, for 2 to 6 seats."}},
		Open:    func(name string, _ map[string]string) (env.Game, error) { return New(name) },
	}
}

type settings struct {
	players  int
	hand     []int
	maxSteps int
}

func defaults() *settings { return &settings{players: 2, maxSteps: 10_000} }

func (s *settings) options() option.Set {
	return option.Set{
		option.Int("players", "The number of seats.", &s.players, 2, maxSeats),
		option.Ints("hand", "Seat 0's cards, such as 1/2/7/8/11/12, which every seat then knows; none deals them.", &s.hand, 1, deckSize),
		option.MaxSteps(&s.maxSteps),
	}
}

// share is the number of cards that each seat is dealt.
func (s *settings) share() int { return deckSize / s.players }

type game struct {
	*tables
	settings
	spec  env.Spec
	fixed cards // the option hand
}

// New builds the game that a name such as troniki:players=4 stands for.
func New(name string) (env.Game, error) {
	parsed, err := option.Parse(name)
	if err != nil {
		return nil, err
	}
	if option.Fold(parsed.Base) != baseName {
		return nil, input.Unknown("game", parsed.Base, []string{baseName})
	}
	g := &game{tables: sharedTables(), settings: *defaults()}
	if err := g.options().Apply(parsed.Pairs); err != nil {
		return nil, err
	}
	if err := g.fixHand(); err != nil {
		return nil, err
	}
	canonical := option.Name{Base: baseName, Pairs: g.options().Changes(defaults().options())}
	g.spec = env.Spec{
		Identity: env.Identity{Name: canonical.String(), Version: version},
		Players:  g.players, Actions: len(g.plays), Planes: planes(g.players), ReturnScale: 1, ZeroSum: true,
		MaxSteps: g.maxSteps, Chance: g.players > 2 || g.fixed == 0, Hidden: env.HiddenMore,
	}
	if g.players == 2 {
		g.spec.Hidden = env.HiddenSimultaneous
	}
	return g, nil
}

func (g *game) fixHand() error {
	slices.Sort(g.hand)
	for _, number := range g.hand {
		if g.fixed&card(number) != 0 {
			return input.Errorf("option hand: card %d is listed twice", number)
		}
		g.fixed |= card(number)
	}
	if len(g.hand) > 0 && len(g.hand) != g.share() {
		return input.Errorf("option hand: with %d players a hand has %d cards, not %d", g.players, g.share(), len(g.hand))
	}
	return nil
}

func (g *game) Spec() *env.Spec { return &g.spec }

func (g *game) Options() []env.Option { return g.options().Describe() }

func (g *game) Describe() []string {
	deal := fmt.Sprintf("Each of %d seats is dealt %d of the 12 cards.", g.players, g.share())
	if aside := deckSize % g.players; aside > 0 {
		deal += fmt.Sprintf(" The other %d stay out, unseen.", aside)
	}
	if g.fixed != 0 {
		deal += fmt.Sprintf(" Seat 0 holds %s, and everyone knows it.", g.fixed.join(", "))
	}
	return []string{
		deal,
		"Everyone with cards plays face down at once: at least one card, and at most two plus the Cz marks in the play.",
		"A play scores the sum of its strengths times the product of its tactics, and the highest score wins the round.",
		"A tie goes to the play with more cards, then to the one whose highest card number is lower.",
		"The winner takes every played card. But if card 1 was played, the winner takes only that, and its player all the others.",
		"A seat with no cards is out. The last one with cards wins, and the rest rank by how late they went out.",
	}
}

func (g *game) Size() (states float64, advice string) {
	if g.players > 2 {
		return math.Inf(1), "try players=2"
	}
	return float64(deck - 1), "no option makes Troniki smaller"
}
