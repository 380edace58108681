package main

import (
	"math"

	"github.com/gry/gry/env"
	"github.com/gry/gry/internal/input"
	"github.com/gry/gry/internal/netio"
)

// How far a policy's answer may stray. A softmax in half precision passes.
const (
	sumTolerance     = 0.02
	illegalTolerance = 1e-4
)

// policy is a Python callable, known by its place among a job's agents.
type policy struct {
	job   *job
	spec  *env.Spec
	index int
	name  string
}

// policyRequest is a batch of decisions that waits for Python.
type policyRequest struct {
	Agent int `json:"agent"`
	Rows  int `json:"rows"`

	policy    *policy
	decisions []*env.Decision
	waiters   []chan struct{} // closed by the answer
}

// merge adds another request if it is for the same policy, and reports whether it did.
func (q *policyRequest) merge(other *policyRequest) bool {
	if other.Agent != q.Agent {
		return false
	}
	q.decisions, q.waiters = append(q.decisions, other.decisions...), append(q.waiters, other.waiters...)
	q.Rows = len(q.decisions)
	return true
}

func (p *policy) Act(batch []*env.Decision) error {
	answered := make(chan struct{})
	q := &policyRequest{Agent: p.index, policy: p, waiters: []chan struct{}{answered}}
	for _, d := range batch {
		if len(d.Legal) == 1 {
			d.Action, d.Policy = d.Legal[0], append(d.Policy, 1)
		} else {
			q.decisions = append(q.decisions, d)
		}
	}
	if q.Rows = len(q.decisions); q.Rows == 0 {
		return nil
	}
	select {
	case p.job.requests <- q:
	case <-p.job.ctx.Done():
		return p.job.ctx.Err()
	}
	// Only the job's own context will do here: it ends once Python has let go of the decisions.
	select {
	case <-answered:
		return nil
	case <-p.job.ctx.Done():
		return p.job.ctx.Err()
	}
}

func (q *policyRequest) write(a *arrays) error {
	size, actions := q.policy.spec.ObservationSize(), q.policy.spec.Actions
	observations, masks := take[byte](a, "observations", q.Rows*size), take[byte](a, "masks", q.Rows*actions)
	if a.err != nil {
		return a.err
	}
	for row, d := range q.decisions {
		copy(observations[row*size:], d.Observation)
		writeMask(masks[row*actions:][:actions], d.Legal)
	}
	return nil
}

func writeMask(dst []byte, legal []env.Action) {
	clear(dst)
	for _, action := range legal {
		dst[action] = 1
	}
}

func (q *policyRequest) answer(a *arrays) error {
	actions := q.policy.spec.Actions
	probabilities := take[float32](a, "probabilities", q.Rows*actions)
	if a.err != nil {
		return a.err
	}
	for row, d := range q.decisions {
		if err := choose(d, probabilities[row*actions:][:actions]); err != nil {
			return input.Errorf("the policy %s, in row %d of its batch: %w", input.Quote(q.policy.name), row, err)
		}
	}
	for _, waiter := range q.waiters {
		close(waiter)
	}
	return nil
}

// choose answers a decision from a probability for every action of the game.
func choose(d *env.Decision, probabilities []float32) error {
	all, legal, possible := 0.0, 0.0, 0
	for action, p := range probabilities {
		if !(p >= 0) || p > math.MaxFloat32 {
			return input.Errorf("action %d has the probability %g; return probabilities, not logits", action, p)
		}
		all += float64(p)
	}
	for _, action := range d.Legal {
		if p := probabilities[action]; p > 0 {
			legal, possible, d.Action = legal+float64(p), possible+1, action
		}
	}
	if math.Abs(all-1) > sumTolerance {
		return input.Errorf("the probabilities sum to %.4g, not 1", all)
	}
	if all-legal > illegalTolerance {
		return input.Errorf("illegal actions have a probability of %.4g; apply the mask before normalising", all-legal)
	}
	for _, action := range d.Legal {
		d.Policy = append(d.Policy, float32(float64(probabilities[action])/legal))
	}
	// A certain choice draws nothing, so that a league can tell when games only repeat.
	if possible > 1 {
		d.Action = d.Legal[netio.Sample(d.Policy, d.Rand)]
	}
	return nil
}
