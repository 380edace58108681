package models

import (
	"cmp"
	"errors"
	"math"

	"github.com/gry/gry/internal/input"
	"github.com/gry/gry/models/internal/graph"
	"github.com/gry/gry/models/internal/kernel"
	"github.com/gry/gry/models/internal/layers"
)

const (
	maxThreads = 1024
	// lossRows is the length of a range that a Loss gets. It is fixed, so that
	// the sum rounds alike on any number of threads.
	lossRows = layers.ChunkUnit
)

// ErrNotFinite is Step's error for a loss or gradient that is infinite or NaN.
var ErrNotFinite = graph.ErrNotFinite

// Loss returns the part of the loss that rows [from, to) of a batch make, and
// writes its gradient for those rows to grad, where they are zero. Both out
// and grad are indexed like the whole batch, but only those rows may be used.
// A step calls it for short disjoint ranges that cover the batch, in any order,
// from up to Threads goroutines at once. The ranges depend only on the batch's
// length. The parts are summed: divide by the batch's length for a mean.
type Loss func(from, to int, out, grad *Output) float64

// TrainerConfig holds a trainer's options. The zero value is plain Adam on one thread.
type TrainerConfig struct {
	// Threads share each step, up to 1,024. Every number gives the same bits.
	Threads int
	// MaxGradNorm, unless zero, scales a longer gradient down to this length.
	MaxGradNorm float32
	// WeightDecay shrinks every parameter by this times the learning rate.
	WeightDecay float32
	// LaterRate, unless zero, scales the learning rate of every layer but the first.
	// A sparse first layer wants a rate at which a narrow ReLU layer above it would die.
	LaterRate float32
}

// StepResult describes the batch before the update.
type StepResult struct {
	Loss float64
	// GradNorm is the gradient's length before clipping.
	GradNorm float64
}

// Trainer improves a network in place. Only SetThreads is safe for concurrent use.
type Trainer struct {
	network *Network
	shards  *graph.Shards
	closed  bool
	adam    graph.Adam

	// The current step.
	batch     layers.Chunk
	loss      Loss
	losses    []float64 // of each range of lossRows rows
	out, grad Output
}

// NewTrainer returns a trainer of n, with a new optimiser.
func NewTrainer(n *Network, cfg TrainerConfig) (*Trainer, error) {
	if n == nil {
		return nil, errors.New("a trainer needs a network")
	}
	if cfg.Threads < 0 || cfg.Threads > maxThreads {
		return nil, input.Errorf("training takes 1 to %d threads, not %d", maxThreads, cfg.Threads)
	}
	if err := errors.Join(checkFactor("gradient norm limit", cfg.MaxGradNorm), checkFactor("weight decay", cfg.WeightDecay), checkFactor("later layers' rate", cfg.LaterRate)); err != nil {
		return nil, err
	}
	t := &Trainer{network: n, adam: graph.Adam{
		Moments:     graph.Moments{Mean: n.zeros(), Square: n.zeros()},
		MaxGradNorm: cfg.MaxGradNorm, WeightDecay: cfg.WeightDecay, LaterRate: cmp.Or(cfg.LaterRate, 1),
	}}
	t.shards = graph.NewShards(n.chain, n.params, n.chunkRows, t.chunkLoss)
	t.SetThreads(cfg.Threads)
	return t, nil
}

func checkFactor(name string, value float32) error {
	if !(value >= 0 && value <= math.MaxFloat32) {
		return input.Errorf("the %s must be finite and not negative, not %g", name, value)
	}
	return nil
}

// SetThreads changes the number of threads, within 1 to 1,024. Any goroutine
// may call it, even during a Step. It changes no result.
func (t *Trainer) SetThreads(n int) { t.shards.SetThreads(min(n, maxThreads)) }

// Threads returns how many are in use, which is at most the number of cores.
func (t *Trainer) Threads() int { return t.shards.Threads() }

// Parallel runs task(0) to task(n-1) on the trainer's threads, and waits for
// them. It is for the work between steps, and keeps those threads awake.
func (t *Trainer) Parallel(n int, task func(i int)) { t.shards.For(n, task) }

// Step makes one Adam update from a batch of any positive length. After an
// error, the weights and the optimiser are as they were. So they are after a
// panic in loss, which reaches Step's caller from whichever thread it began on.
func (t *Trainer) Step(b *Batch, loss Loss, learningRate float32) (StepResult, error) {
	if err := checkFactor("learning rate", learningRate); err != nil {
		return StepResult{}, err
	}
	total, squares, err := t.backpropagate(b, loss, t.shards.Threads())
	if err != nil {
		return StepResult{Loss: total}, err
	}
	err = t.adam.Step(t.shards, t.network.params, squares, learningRate)
	t.network.transposed.Store(nil)
	return StepResult{Loss: total, GradNorm: math.Sqrt(squares)}, err
}

// backpropagate returns the batch's loss and the square of its gradient's norm,
// with the work cut for so many threads.
func (t *Trainer) backpropagate(b *Batch, loss Loss, threads int) (total, squares float64, err error) {
	n := t.network
	switch {
	case t.closed:
		return 0, 0, errors.New("the trainer is closed")
	case b.Len() == 0 || loss == nil:
		return 0, 0, errors.New("a training step needs rows and a loss")
	}
	if err := b.check(n.observationSize, n.config.Actions); err != nil {
		return 0, 0, err
	}
	t.batch, t.loss = b.whole(), loss
	t.losses = resize(t.losses, (b.Len()+lossRows-1)/lossRows)
	t.out.Resize(b, n.config.Values)
	t.grad.fitGradient(b, n.config.Values)
	if squares, err = t.shards.Run(&t.batch, threads); err != nil {
		return 0, 0, err
	}
	for _, part := range t.losses {
		total += part
	}
	if math.IsNaN(total) || math.IsInf(total, 0) {
		err = ErrNotFinite
	}
	return total, squares, err
}

// chunkLoss presents a chunk to the caller's loss as part of the batch.
func (t *Trainer) chunkLoss(c *layers.Chunk, y, dy kernel.Matrix) {
	heads, end := t.network.heads, c.First+c.Rows()
	first, last := c.First*heads.Values, end*heads.Values
	heads.Unpack(c, y, t.out.LogProbs, t.out.Probs, t.out.Values[first:])
	clear(t.grad.LogProbs[c.Start:c.Ends[y.Rows-1]])
	clear(t.grad.Values[first:last])
	for from := c.First; from < end; from += lossRows {
		t.losses[from/lossRows] = t.loss(from, min(from+lossRows, end), &t.out, &t.grad)
	}
	heads.Pack(c, dy, t.grad.LogProbs, t.grad.Values[first:])
}

// Close ends the training. The network stays usable.
func (t *Trainer) Close() { t.closed = true }

// Optimizer is a snapshot of Adam's state.
type Optimizer struct {
	config  Config
	moments graph.Moments
}

func cloneMoments(m graph.Moments) graph.Moments {
	return graph.Moments{Steps: m.Steps, Mean: cloneParams(m.Mean), Square: cloneParams(m.Square)}
}

// Optimizer returns a snapshot, which later steps leave alone.
func (t *Trainer) Optimizer() *Optimizer {
	return &Optimizer{config: t.network.config, moments: cloneMoments(t.adam.Moments)}
}

// Restore continues from a snapshot. With the weights of that moment and the
// same clipping and decay, the steps that follow repeat bit for bit.
func (t *Trainer) Restore(o *Optimizer) error {
	if err := o.fits(t.network); err != nil {
		return err
	}
	t.adam.Moments = cloneMoments(o.moments)
	return nil
}

func (o *Optimizer) fits(n *Network) error {
	if o == nil {
		return input.Errorf("there is no optimiser state to restore")
	}
	if !o.config.sameLayers(n.config) {
		return input.Errorf("the optimiser state is for a network of another shape")
	}
	return nil
}
