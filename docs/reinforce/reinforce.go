package main

import (
	"context"

	"github.com/gry/gry/models"
	"github.com/gry/gry/selfplay/rollout"
	"github.com/gry/gry/train/learn"
)

// reinforce is the policy gradient with a learned baseline, on n-step returns.
type reinforce struct {
	players           int
	discount, entropy float32

	inputs  models.Batch
	steps   []*rollout.Step
	returns []float32 // parallel to the network's values
}

func newReinforce(setup learn.Setup) (learn.Algorithm, error) {
	return &reinforce{
		players:  setup.Game.Spec().Players,
		discount: float32(setup.Params["discount"]), entropy: float32(setup.Params["entropy"]),
	}, nil
}

// Plan asks for self-play that samples the network's policy.
func (r *reinforce) Plan() learn.Plan {
	return learn.Plan{Rollouts: &rollout.Config{Games: 64, Horizon: 8}, Discount: float64(r.discount)}
}

// Learn makes one gradient step on the whole rollout.
func (r *reinforce) Learn(ctx context.Context, it *learn.Iteration) error {
	r.inputs.Reset()
	r.steps, r.returns = r.steps[:0], r.returns[:0]
	for _, segment := range it.Rollout.Segments {
		var future rollout.Values
		for i := len(segment.Steps) - 1; i >= 0; i-- {
			step := &segment.Steps[i]
			if step.Last || i == len(segment.Steps)-1 {
				future = step.Next
			}
			for seat := range r.players {
				future[seat] = step.Rewards[seat] + r.discount*future[seat]
			}
			r.inputs.Append(segment.Input(i))
			r.steps, r.returns = append(r.steps, step), future.AppendRelative(r.returns, step.Seat, r.players)
			it.Metrics.Add("advantage", float64(future[step.Seat]-step.Values[step.Seat]), 1)
		}
	}
	return it.Step(ctx, &r.inputs, r.loss)
}

// loss is the mean of −(G − V)·log π(a) − entropy·H(π) + ½·mean((V − G)²), with V as it was played in the first term.
func (r *reinforce) loss(from, to int, out, grad *models.Output) (total float64) {
	scale := 1 / float32(len(r.steps))
	for row := from; row < to; row++ {
		step, at := r.steps[row], row*r.players
		first, end := r.inputs.Span(row)
		advantage := r.returns[at] - step.Values[step.Seat]
		loss := -advantage * out.LogProbs[first+step.Choice]
		grad.LogProbs[first+step.Choice] = -scale * advantage
		for i := first; i < end; i++ {
			loss += r.entropy * out.Probs[i] * out.LogProbs[i]
			grad.LogProbs[i] += scale * r.entropy * out.Probs[i] * (out.LogProbs[i] + 1)
		}
		loss += learn.ValueLoss(out.Values[at:][:r.players], r.returns[at:], grad.Values[at:], scale)
		total += float64(scale * loss)
	}
	return total
}
