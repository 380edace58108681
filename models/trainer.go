package models

import (
	"errors"
	"fmt"
	"math"
	"sync/atomic"

	"gorgonia.org/gorgonia"

	"github.com/gry/gry/internal/input"
	"github.com/gry/gry/models/internal/graph"
	"github.com/gry/gry/models/internal/kernel"
)

const (
	maxThreads = 1024
	// leastShare is the fewest rows that repay a thread's own copy of the gradient.
	leastShare = 16
)

// ErrNotFinite is Step's error for a loss or gradient that is infinite or NaN.
var ErrNotFinite = graph.ErrNotFinite

// Loss returns the share of the loss that rows [from, to) of a batch make, and
// writes its gradient for those rows to grad, where they are zero. Both out
// and grad are indexed like the whole batch, but only those rows may be used.
// A step calls it for disjoint ranges that cover the batch, from up to Threads
// goroutines at once. Shares are summed: divide by the batch's length for a mean.
type Loss func(from, to int, out, grad *Output) float64

// TrainerConfig holds a trainer's options. The zero value is plain Adam on one thread.
type TrainerConfig struct {
	// Threads share each step, up to 1,024. Results repeat for the same number.
	Threads int
	// MaxGradNorm, unless zero, scales a longer gradient down to this length.
	MaxGradNorm float32
	// WeightDecay shrinks every parameter by this times the learning rate.
	WeightDecay float32
}

// StepResult describes the batch before the update.
type StepResult struct {
	Loss float64
	// GradNorm is the gradient's length before clipping.
	GradNorm float64
}

// Trainer improves a network in place. It is not safe for concurrent use.
type Trainer struct {
	network   *Network
	workers   []*worker
	model     []gorgonia.ValueGrad // the workers' Params, one after another
	adam      graph.Adam
	loss      Loss
	out, grad Output
	threads   atomic.Int64
}

// SetThreads changes the number of threads, within 1 to 1,024. Unlike the
// other methods, it may be called during a Step, from any goroutine.
func (t *Trainer) SetThreads(n int) { t.threads.Store(int64(min(max(n, 1), maxThreads))) }

// worker is one thread's graph, and its progress through a step.
type worker struct {
	graph    *graph.Graph
	from, to int
	loss     float64
	err      error
}

// NewTrainer returns a trainer of n, with a new optimiser.
func NewTrainer(n *Network, cfg TrainerConfig) (*Trainer, error) {
	if n == nil {
		return nil, errors.New("a trainer needs a network")
	}
	if cfg.Threads < 0 || cfg.Threads > maxThreads {
		return nil, input.Errorf("training takes 1 to %d threads, not %d", maxThreads, cfg.Threads)
	}
	if err := errors.Join(checkFactor("gradient norm limit", cfg.MaxGradNorm), checkFactor("weight decay", cfg.WeightDecay)); err != nil {
		return nil, err
	}
	t := &Trainer{network: n, adam: graph.Adam{
		Moments: graph.Moments{Mean: n.zeros(), Square: n.zeros()},
		Threads: max(cfg.Threads, 1), MaxGradNorm: cfg.MaxGradNorm, WeightDecay: cfg.WeightDecay,
	}}
	t.SetThreads(cfg.Threads)
	if err := t.hire(1); err != nil {
		return nil, err
	}
	return t, nil
}

func checkFactor(name string, value float32) error {
	if !(value >= 0 && value <= math.MaxFloat32) {
		return input.Errorf("the %s must be finite and not negative, not %g", name, value)
	}
	return nil
}

// hire builds graphs until there are count of them.
func (t *Trainer) hire(count int) error {
	for len(t.workers) < count {
		w := &worker{}
		var err error
		w.graph, err = graph.New(t.network.chain, t.network.params, t.network.chunkRows, func(y, dy kernel.Matrix) float64 {
			return t.chunkLoss(w, y, dy)
		})
		if err != nil {
			return fmt.Errorf("cannot build the training graph: %w", err)
		}
		t.workers, t.model = append(t.workers, w), append(t.model, w.graph.Params()...)
	}
	return nil
}

// chunkLoss presents a worker's chunk to the caller's loss as part of the batch.
func (t *Trainer) chunkLoss(w *worker, y, dy kernel.Matrix) float64 {
	heads, chunk := t.network.heads, &w.graph.Chunk
	first, last := w.from*heads.Values, w.to*heads.Values
	heads.Unpack(chunk, y, t.out.LogProbs, t.out.Probs, t.out.Values[first:])
	clear(t.grad.LogProbs[chunk.Start:chunk.Ends[y.Rows-1]])
	clear(t.grad.Values[first:last])
	loss := t.loss(w.from, w.to, &t.out, &t.grad)
	heads.Pack(chunk, dy, t.grad.LogProbs, t.grad.Values[first:])
	return loss
}

// Step makes one Adam update from a batch of any positive length. After an
// error, the weights and the optimiser are as they were.
func (t *Trainer) Step(b *Batch, loss Loss, learningRate float32) (StepResult, error) {
	if err := checkFactor("learning rate", learningRate); err != nil {
		return StepResult{}, err
	}
	total, model, err := t.backpropagate(b, loss)
	if err != nil {
		return StepResult{Loss: total}, err
	}
	t.adam.Rate = learningRate
	err = t.adam.Step(model)
	t.network.transposed.Store(nil)
	return StepResult{Loss: total, GradNorm: t.adam.GradNorm}, err
}

// backpropagate returns the batch's loss, and the gradients of each share of it.
func (t *Trainer) backpropagate(b *Batch, loss Loss) (total float64, model []gorgonia.ValueGrad, err error) {
	n := t.network
	switch {
	case t.workers == nil:
		return 0, nil, errors.New("the trainer is closed")
	case b.Len() == 0 || loss == nil:
		return 0, nil, errors.New("a training step needs rows and a loss")
	}
	if err := b.check(n.observationSize, n.config.Actions); err != nil {
		return 0, nil, err
	}
	t.adam.Threads = int(t.threads.Load())
	shares := min(t.adam.Threads, max(b.Len()/leastShare, 1))
	if err := t.hire(shares); err != nil {
		return 0, nil, err
	}
	t.loss = loss
	t.out.Resize(b, n.config.Values)
	t.grad.fitGradient(b, n.config.Values)
	graph.Parallel(shares, func(i int) {
		t.workers[i].run(b, n.chunkRows, b.Len()*i/shares, b.Len()*(i+1)/shares)
	})
	for _, w := range t.workers[:shares] {
		total, err = total+w.loss, errors.Join(err, w.err)
	}
	if err == nil && (math.IsNaN(total) || math.IsInf(total, 0)) {
		err = ErrNotFinite
	}
	return total, t.model[:shares*len(n.chain)], err
}

// run sums the loss and gradients of rows [from, to), a chunk at a time.
func (w *worker) run(b *Batch, chunkRows, from, to int) {
	w.graph.ZeroGrad()
	w.loss, w.err = 0, nil
	for w.from = from; w.from < to && w.err == nil; w.from = w.to {
		w.to = min(w.from+chunkRows, to)
		b.window(&w.graph.Chunk, w.from, w.to)
		var loss float64
		loss, w.err = w.graph.Run()
		w.loss += loss
	}
}

// Close releases the trainer's graphs. The network stays usable.
func (t *Trainer) Close() {
	for _, w := range t.workers {
		_ = w.graph.Close() // a machine without a GPU has nothing to fail at
	}
	t.workers, t.model = nil, nil
}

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
// same TrainerConfig, the steps that follow repeat bit for bit.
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
