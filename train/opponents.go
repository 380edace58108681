package train

import (
	"fmt"
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"

	"github.com/gry/gry/internal/input"
	"github.com/gry/gry/internal/seed"
	"github.com/gry/gry/selfplay/rollout"
)

// Opponent says how training went against one.
type Opponent struct {
	Agent string `json:"agent"`
	// Episodes counts one for each seat that it took.
	Episodes int `json:"episodes"`
	// Score is the learner's in the latest of those, from 0 to 1.
	Score float64 `json:"score"`
	// Weight is its share of the draws at the end.
	Weight float64 `json:"weight"`
}

type opponentTally struct {
	Episodes int `json:"episodes"`
	// Lead is a moving mean of the learner's score, less a half.
	Lead float64 `json:"lead"`
}

const (
	// scoreWindow is the number of episodes over which a moving mean forgets.
	scoreWindow = 200
	// minShortfall keeps an opponent that has been mastered in play, so that forgetting it shows.
	minShortfall = 0.05
)

func (c Config) validateOpponents() error {
	if c.PFSP > 0 && len(c.Opponents) == 0 {
		return input.Errorf("pfsp chooses among opponents: give --opponent or --league")
	}
	if len(c.OpponentWeights) == 0 {
		return nil
	}
	if len(c.Opponents) == 0 {
		return input.Errorf("weights choose among opponents: give --opponent once for each")
	}
	if err := seed.CheckWeights(c.OpponentWeights, len(c.Opponents)); err != nil {
		return fmt.Errorf("opponent_weights: %w", err)
	}
	return nil
}

// givenWeights returns the opponents' own, which are 1 unless the config has any.
func (c Config) givenWeights() []float64 {
	if len(c.OpponentWeights) == 0 {
		return slices.Repeat([]float64{1}, len(c.Opponents))
	}
	return slices.Clone(c.OpponentWeights)
}

func (r *run) tally(e rollout.Episode) {
	lead := min(max(e.Return/r.Game.Spec().ReturnScale, -1), 1) / 2
	for _, opponent := range e.Opponents {
		if opponent >= len(r.Tallies) { // the algorithm has brought it
			continue
		}
		t := &r.Tallies[opponent]
		t.Episodes++
		t.Lead += (lead - t.Lead) / float64(min(t.Episodes+1, scoreWindow)) // the first is an even one
	}
}

// opponentWeights returns those of the next rollout, or nil if all are alike.
func (r *run) opponentWeights() []float64 {
	if len(r.Config.OpponentWeights) == 0 && r.Config.PFSP == 0 {
		return nil
	}
	return r.prioritisedWeights()
}

// prioritisedWeights is weight × (1 − score)^pfsp.
func (r *run) prioritisedWeights() []float64 {
	weights := r.Config.givenWeights()
	for i, t := range r.Tallies {
		weights[i] *= math.Pow(max(0.5-t.Lead, minShortfall), r.Config.PFSP)
	}
	return weights
}

func (r *run) describeOpponents() (opponents []Opponent) {
	weights := r.prioritisedWeights()
	total := floats.Sum(weights)
	for i, name := range r.Config.Opponents {
		t := r.Tallies[i]
		opponents = append(opponents, Opponent{name, t.Episodes, 0.5 + t.Lead, weights[i] / total})
	}
	return opponents
}
