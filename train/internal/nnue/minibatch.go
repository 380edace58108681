package nnue

import (
	"context"
	"math"
	"math/rand/v2"

	"github.com/gry/gry/env"
	"github.com/gry/gry/models"
	"github.com/gry/gry/train/learn"
)

// onlyAction stands in for the legal actions, since the network has no policy.
var onlyAction = []env.Action{0}

// minibatch holds positions with their targets.
type minibatch struct {
	inputs  models.Batch
	targets []float32
	// losses holds each row's squared error in the expected result.
	losses []float32

	records, row, mirrored []byte
}

// fill samples the buffer, and mirrors half the positions if the rules allow.
func (n *NNUE) fill(b *minibatch, random *rand.Rand) {
	size, recordSize := n.features.Size(), targetBytes+n.fresh.stride
	if b.row == nil {
		b.row, b.mirrored, b.losses = make([]byte, 8*n.fresh.stride), make([]byte, size), make([]float32, n.cfg.Minibatch)
	}
	b.inputs.Reset()
	b.targets, b.records = b.targets[:0], b.records[:0]
	// A loop of its own lets the cache misses overlap.
	for range n.cfg.Minibatch {
		from, row := n.Sample(random)
		b.records = append(b.records, from.record(row)...)
	}
	for i := range n.cfg.Minibatch {
		b.targets = append(b.targets, unpack(b.row, b.records[i*recordSize:][:recordSize]))
		row := b.row[:size]
		if n.mirror != nil && i%2 == 1 {
			for to, from := range n.mirror {
				b.mirrored[to] = row[from]
			}
			row = b.mirrored
		}
		b.inputs.Append(row, onlyAction)
	}
}

// step makes one gradient step, and logs value_loss.
func (b *minibatch) step(ctx context.Context, it *learn.Iteration) error {
	if err := it.Step(ctx, &b.inputs, b.loss); err != nil {
		return err
	}
	var sum float64
	for _, loss := range b.losses {
		sum += float64(loss)
	}
	it.Metrics.Add("value_loss", sum, len(b.losses))
	return nil
}

// loss has the gradient of the cross-entropy between σ(value) and (1 + target)/2.
// It returns the squared error instead, whose floor does not depend on the draws.
func (b *minibatch) loss(from, to int, out, grad *models.Output) (total float64) {
	scale := 1 / float32(len(b.targets))
	for row := from; row < to; row++ {
		value := float32(math.Tanh(float64(out.Values[row]) / 2))
		residual := value - b.targets[row]
		grad.Values[row] = scale * residual / 2
		b.losses[row] = residual * residual / 2
		total += float64(scale * b.losses[row])
	}
	return total
}
