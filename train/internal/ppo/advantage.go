package ppo

import (
	"math"
	"slices"
	"sync"

	"github.com/gry/gry/internal/netio"
	"github.com/gry/gry/internal/threads"
	"github.com/gry/gry/models"
	"github.com/gry/gry/selfplay/rollout"
	"github.com/gry/gry/train/learn"
)

// maxWeight bounds the importance weight of a step.
const maxWeight = 4

// sample is a step with what the loss needs of it.
type sample struct {
	step    *rollout.Step
	choices int32 // legal actions
	// logProb and values are the proximal policy's: the network's as the iteration begins.
	logProb float32
	// weight is the action's proximal probability over that with which it was played.
	weight float32
	// advantage and target are the acting seat's.
	advantage, target float32
	values, targets   rollout.Values
	// anchored holds the latest snapshot's log-probabilities, if anchor is above 0.
	anchored []float32
}

// part is the share of some segments in a rollout's samples.
type part struct {
	segments           []rollout.Segment
	samples            []sample
	proximal, anchored models.Output
	err                error
}

var partInputs = sync.Pool{New: func() any { return new(models.Batch) }}

// estimate makes a sample of each step, with the network's present answer, its advantage and its value targets.
func (p *PPO) estimate(it *learn.Iteration) error {
	const stepsPerPart = 128
	segments, count := it.Rollout.Segments, it.Rollout.Len()
	p.samples = slices.Grow(p.samples[:0], count)[:count]
	size := (stepsPerPart + p.cfg.Horizon - 1) / p.cfg.Horizon
	if p.parts == nil {
		p.parts = make([]part, (len(segments)+size-1)/size)
	}
	left := p.samples
	for i := range p.parts {
		some := rollout.Rollout{Segments: segments[i*size : min((i+1)*size, len(segments))]}
		p.parts[i].segments, p.parts[i].samples, left = some.Segments, left[:some.Len()], left[some.Len():]
	}
	threads.For(it.Threads(), len(p.parts), func(i int) { p.parts[i].err = p.estimatePart(it, &p.parts[i]) })
	for i := range p.parts {
		if err := p.parts[i].err; err != nil {
			return err
		}
	}
	return nil
}

func (p *PPO) estimatePart(it *learn.Iteration, pt *part) error {
	inputs := partInputs.Get().(*models.Batch)
	defer partInputs.Put(inputs)
	inputs.Reset()
	for _, segment := range pt.segments {
		for i := range segment.Steps {
			step := &segment.Steps[i]
			pt.samples[inputs.Len()].step = step
			inputs.Append(step.Observation, step.Legal)
		}
	}
	if err := it.Evaluator.Evaluate(inputs, &pt.proximal); err != nil {
		return err
	}
	if p.cfg.Anchor > 0 {
		if err := it.Snapshots[len(it.Snapshots)-1].Evaluate(inputs, &pt.anchored); err != nil {
			return err
		}
	}
	for row := range pt.samples {
		s := &pt.samples[row]
		from, to := inputs.Span(row)
		s.choices, s.logProb = int32(to-from), pt.proximal.LogProbs[from+s.step.Choice]
		s.weight = min(pt.proximal.Probs[from+s.step.Choice]/s.step.Probability, maxWeight)
		for seat := range p.players {
			s.values[seat] = pt.proximal.Values[row*p.players+netio.ValueIndex(seat, s.step.Seat, p.players)]
		}
		if p.cfg.Anchor > 0 {
			s.anchored = pt.anchored.LogProbs[from:to]
		}
	}
	left := pt.samples
	for _, segment := range pt.segments {
		estimateAdvantages(left[:len(segment.Steps)], p.players, float32(p.cfg.Discount), float32(p.cfg.Lambda))
		left = left[len(segment.Steps):]
	}
	return nil
}

// estimateAdvantages is generalised advantage estimation along a segment, for each seat:
//
//	δ = r + γ·V(s′) − V(s)      A = δ + γ·λ·A′      target = V(s) + A
func estimateAdvantages(segment []sample, players int, discount, lambda float32) {
	var advantage, next rollout.Values
	for i := len(segment) - 1; i >= 0; i-- {
		s := &segment[i]
		if s.step.Last || i == len(segment)-1 {
			advantage, next = rollout.Values{}, s.step.Next
		}
		for seat := range players {
			tdError := s.step.Rewards[seat] + discount*next[seat] - s.values[seat]
			advantage[seat] = tdError + discount*lambda*advantage[seat]
			s.targets[seat] = s.values[seat] + advantage[seat]
		}
		s.advantage, s.target, next = advantage[s.step.Seat], s.targets[s.step.Seat], s.values
	}
}

// standardise brings the advantages of the steps that held a choice to mean 0 and variance 1.
func (p *PPO) standardise(metrics learn.Metrics) {
	var targets, residuals, advantages moments
	for i := range p.samples {
		s := &p.samples[i]
		targets.add(s.target)
		residuals.add(s.advantage)
		if s.choices > 1 {
			advantages.add(s.advantage)
		}
	}
	if targets.variance() > 0 {
		metrics.Add("explained_variance", 1-residuals.variance()/targets.variance(), 1)
	}
	mean, scale := advantages.standardiser()
	for i := range p.samples {
		p.samples[i].advantage = (p.samples[i].advantage - mean) * scale
	}
}

// moments gathers a mean and a variance.
type moments struct{ count, sum, squares float64 }

func (m *moments) add(x float32) {
	m.count++
	m.sum += float64(x)
	m.squares += float64(x) * float64(x)
}

func (m moments) mean() float64 { return m.sum / max(m.count, 1) }

func (m moments) variance() float64 { return max(0, m.squares/max(m.count, 1)-m.mean()*m.mean()) }

// standardiser returns what to subtract, and then multiply by, for mean 0 and variance 1.
func (m moments) standardiser() (mean, scale float32) {
	return float32(m.mean()), float32(1 / (math.Sqrt(m.variance()) + 1e-4))
}
