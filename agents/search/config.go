package search

import (
	"time"

	"github.com/gry/gry/env"
	"github.com/gry/gry/internal/input"
	"github.com/gry/gry/internal/netio"
)

// MaxSimulations is the most that Limits may ask for.
const MaxSimulations = 100_000

// Limits end a search at whichever comes first. At least one must be set. A
// proven win or loss ends it sooner, and so does a tree of some 200 MiB.
type Limits struct {
	// Simulations is the number for each tree.
	Simulations int
	// Time is for all the trees together. Each gets at least one simulation.
	Time time.Duration
}

func (l Limits) check() error {
	switch {
	case l.Time < 0:
		return input.Errorf("a search's time must not be negative, as %v is", l.Time)
	case l.Simulations < 0 || l.Simulations > MaxSimulations || l == Limits{}:
		return input.Errorf("a search needs 1 to %d simulations, not %d", MaxSimulations, l.Simulations)
	}
	return nil
}

// Config shapes a search. Start from [DefaultConfig].
type Config struct {
	// Considered is the most actions that the root compares: Gumbel search's m.
	Considered int
	// Noise scales the Gumbel noise: 1 samples the improved policy, 0 draws nothing.
	Noise float32
	// PriorWeight scales the logits, and SearchWeight (c_scale) the values, in the improved policy.
	// With hidden information, SearchWeight is the inverse of the values' temperature.
	PriorWeight, SearchWeight float32
	// Exploration is PUCT's constant c.
	Exploration float32
	// Discount is the discount factor γ of one step.
	Discount float32
	// Playouts values each leaf by one game of random play, with equal priors.
	// The search then asks for no evaluation.
	Playouts bool
}

// DefaultConfig returns the settings for an evaluator's best play.
func DefaultConfig(spec *env.Spec) Config {
	c := Config{Considered: 16, PriorWeight: 1, SearchWeight: 0.1, Exploration: 0.6, Discount: 1}
	if netio.IsBoardGame(spec) {
		c.Discount = 0.99 // so that a won game gets finished
	}
	switch methodOf(spec) {
	case byMatrix:
		c.SearchWeight, c.Discount = 100, 0.99
	case bySampling:
		c.SearchWeight = 20
	}
	return c
}

func (c Config) check(game env.Game) error {
	const maxWeight = 1e6
	switch {
	case c == Config{}:
		return input.Errorf("the search's config is empty; start from search.DefaultConfig")
	case c.Considered < 1:
		return input.Errorf("a search must consider at least one action, not %d", c.Considered)
	case !(c.Discount >= 0 && c.Discount <= 1):
		return input.Errorf("a search's discount must be from 0 to 1, not %g", c.Discount)
	}
	for _, weight := range []float32{c.Noise, c.PriorWeight, c.SearchWeight, c.Exploration} {
		if !(weight >= 0 && weight <= maxWeight) {
			return input.Errorf("a search's noise, weights and exploration must be from 0 to %g, not %g", maxWeight, weight)
		}
	}
	return checkAbilities(game)
}
