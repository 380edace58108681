package search

import (
	"errors"
	"math"
	"slices"

	"github.com/gry/gry/env"
	"github.com/gry/gry/internal/netio"
	"github.com/gry/gry/models"
)

// ErrNotFinite reports a network that has blown up.
var ErrNotFinite = errors.New("the network's answer is not finite")

// Network judges leaves by a network that fits the game.
type Network struct {
	// Net may be replaced between searches.
	Net *models.Network

	observationSize int
	seats           []int
	in              models.Batch
	out             models.Output
}

// NewNetwork returns an evaluator for one searcher.
func NewNetwork(spec *env.Spec, net *models.Network) *Network {
	return &Network{Net: net, observationSize: spec.ObservationSize()}
}

func (n *Network) Add(state env.State, legal []env.Action, _ *Tree) {
	seat, at := state.Turn(), len(n.in.Observations)
	n.seats = append(n.seats, seat)
	n.in.Append(nil, legal)
	n.in.Observations = slices.Grow(n.in.Observations, n.observationSize)[:at+n.observationSize]
	state.Observe(seat, n.in.Observations[at:])
}

func (n *Network) Run() error {
	if err := n.Net.Evaluate(&n.in, &n.out); err != nil {
		return err
	}
	var sum float32
	for _, numbers := range [][]float32{n.out.Values, n.out.LogProbs} {
		for _, x := range numbers {
			sum += x
		}
	}
	if !(sum*sum <= math.MaxFloat32) {
		return ErrNotFinite
	}
	return nil
}

func (n *Network) Answer(row int, values []float32) []float32 {
	players := len(values)
	for seat := range values {
		values[seat] = n.out.Values[row*players+netio.ValueIndex(seat, n.seats[row], players)]
	}
	from, to := n.in.Span(row)
	return n.out.Probs[from:to]
}

func (n *Network) Reset() {
	n.in.Reset()
	n.seats = n.seats[:0]
}

// Rollouts judges each leaf by one game of random play, of at most MaxSteps.
type Rollouts struct {
	spec     *env.Spec
	earned   [][env.MaxPlayers]float64
	legal    []env.Action
	outcomes []env.Outcome
}

// NewRollouts returns an evaluator for one searcher.
func NewRollouts(spec *env.Spec) *Rollouts { return &Rollouts{spec: spec} }

func (r *Rollouts) Add(state env.State, _ []env.Action, t *Tree) {
	r.earned = append(r.earned, [env.MaxPlayers]float64{})
	earned := r.earned[len(r.earned)-1][:r.spec.Players]
	for steps := 0; steps < r.spec.MaxSteps; {
		switch state.Turn() {
		case env.Nobody:
			return
		case env.Chance:
			r.outcomes = state.Outcomes(r.outcomes[:0])
			state.Apply(drawOutcome(r.outcomes, t.Rand.Float64()))
		default:
			r.legal = state.Legal(r.legal[:0])
			pick := 0
			if len(r.legal) > 1 {
				pick = int(uint64(t.Rand.Uint32()) * uint64(len(r.legal)) >> 32)
			}
			state.Apply(r.legal[pick])
			steps++
		}
		state.AddRewards(earned)
	}
}

func drawOutcome(outcomes []env.Outcome, uniform float64) env.Action {
	for _, o := range outcomes {
		if uniform -= o.Probability; uniform < 0 {
			return o.Action
		}
	}
	return outcomes[len(outcomes)-1].Action
}

func (r *Rollouts) Run() error { return nil }

func (r *Rollouts) Answer(row int, values []float32) []float32 {
	for seat := range values {
		values[seat] = float32(r.earned[row][seat] / r.spec.ReturnScale)
	}
	return nil
}

func (r *Rollouts) Reset() { r.earned = r.earned[:0] }
