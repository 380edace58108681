package train

import (
	"cmp"
	"fmt"

	"github.com/gry/gry/env"
	"github.com/gry/gry/internal/input"
	"github.com/gry/gry/internal/seed"
)

const (
	gib = 1 << 30
	// defaultMaxMemory is in GiB.
	defaultMaxMemory = 16

	// networkCopies are the weights, their gradient, Adam's moments, the actors' copy and what saving takes.
	networkCopies = 10
	// A step takes these beside its observation.
	bytesPerStep, bytesPerAction = 250, 8
	// A search tree has an edge for each action of each simulation's node, up to a limit.
	bytesPerEdge, maxTreeEdges = 30, 1 << 21
)

// checkMemory refuses settings whose estimate is past the bound. So that every
// machine accepts the same settings, it takes all games to be searched at once.
func (r *run) checkMemory() error {
	type part struct {
		what, advice string
		bytes        float64
	}
	actions := meanLegalActions(r.Game)
	stepBytes := float64(r.Game.Spec().ObservationSize()) + bytesPerStep + bytesPerAction*actions
	parts := []part{
		{"the network", "network.hidden or ppo.past_selves", float64(4 * r.net.Parameters() * (networkCopies + r.plan.Snapshots))},
		{"the steps that the algorithm holds", "the buffer, window or minibatch", float64(r.plan.HeldSteps)*stepBytes + float64(r.plan.HeldBytes)},
	}
	if c := r.plan.Rollouts; c != nil {
		games := float64(c.Games)
		parts = append(parts,
			part{"the rollouts", "games or horizon", 2 * games * float64(c.Horizon) * stepBytes},
			part{fmt.Sprintf("the search trees of %d games", c.Games), "games or sims", games * bytesPerEdge * min(float64(c.Simulations)*actions, maxTreeEdges)})
	}
	var total float64
	var largest part
	for _, p := range parts {
		total += p.bytes
		if p.bytes > largest.bytes {
			largest = p
		}
	}
	if bound := cmp.Or(r.Config.MaxMemory, defaultMaxMemory); total > bound*gib {
		return input.Errorf("these settings may need %.3g GiB, %.3g of it for %s, and the bound is %.3g GiB; lower %s, or raise max_memory",
			total/gib, largest.bytes/gib, largest.what, bound, largest.advice)
	}
	return nil
}

// meanLegalActions is the branching factor of some random play.
func meanLegalActions(game env.Game) float64 {
	const steps, stepsPerEpisode = 1000, 200
	e, random, total := env.New(game), seed.Rand(0, 0), 0
	for i := range uint64(steps) {
		if e.Done() || e.Steps() == stepsPerEpisode {
			e.Reset(i)
		}
		if legal := e.Legal(); len(legal) > 0 {
			total += len(legal)
			_, _ = e.Step(legal[random.IntN(len(legal))]) // it is legal
		}
	}
	return float64(total) / steps
}
