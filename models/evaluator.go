package models

import (
	"fmt"
	"math"
)

// Evaluator turns a batch of observations and legal actions into policies and
// values. A [Network] is one. Agents, searches and self-play ask for no more.
type Evaluator interface {
	// Evaluate fills out for every row of b, and keeps neither. It must be safe
	// for concurrent use. Games repeat exactly if a row's answer depends on
	// that row alone.
	Evaluate(b *Batch, out *Output) error
}

// ConfigOf returns e's shape, if it has a method Config() Config. It looks
// through a [Cache], a [Batcher], and any other with a method Unwrap() Evaluator.
func ConfigOf(e Evaluator) (Config, bool) {
	switch e := e.(type) {
	case interface{ Config() Config }:
		return e.Config(), true
	case interface{ Unwrap() Evaluator }:
		return ConfigOf(e.Unwrap())
	}
	return Config{}, false
}

// ValuesIgnoreLegal reports whether e declares, by a method ValuesIgnoreLegal() bool,
// that a row's values do not depend on its legal actions. A caller that wants only
// values may then give one stand-in action, which spares the policy head. It does
// not look through Unwrap, for a wrapper may change the values.
func ValuesIgnoreLegal(e Evaluator) bool {
	declarer, ok := e.(interface{ ValuesIgnoreLegal() bool })
	return ok && declarer.ValuesIgnoreLegal()
}

// Check returns an error unless o has the lengths of an answer for b, with so
// many values in a row, and finite numbers. For a number, the error wraps
// [ErrNotFinite]. A log-probability may be -Inf.
func (o *Output) Check(b *Batch, values int) error {
	if err := o.checkLengths(b, values); err != nil {
		return err
	}
	probs := o.Probs[:len(o.LogProbs)]
	for i, logProb := range o.LogProbs {
		if !(logProb <= math.MaxFloat32) || !finite(probs[i]) {
			return notFiniteError(fmt.Sprintf("action %d has log-probability %v and probability %v",
				b.Legal[i], logProb, probs[i]))
		}
	}
	for i, value := range o.Values {
		if !finite(value) {
			return notFiniteError(fmt.Sprintf("row %d has value %v", i/values, value))
		}
	}
	return nil
}

// notFiniteError is ErrNotFinite without its text, which speaks of training.
type notFiniteError string

func (e notFiniteError) Error() string { return "the evaluator's answer is not finite: " + string(e) }

func (notFiniteError) Unwrap() error { return ErrNotFinite }

func (o *Output) checkLengths(b *Batch, values int) error {
	switch {
	case len(o.LogProbs) != len(b.Legal):
		return fmt.Errorf("the evaluator gave %d LogProbs for %d legal actions", len(o.LogProbs), len(b.Legal))
	case len(o.Probs) != len(b.Legal):
		return fmt.Errorf("the evaluator gave %d Probs for %d legal actions", len(o.Probs), len(b.Legal))
	case len(o.Values) != b.Len()*values:
		return fmt.Errorf("the evaluator gave %d Values for %d rows of %d", len(o.Values), b.Len(), values)
	}
	return nil
}

// evaluateShaped calls e for a batch that has rows, and checks the answer's
// lengths. It returns the number of values in a row.
func evaluateShaped(e Evaluator, b *Batch, out *Output) (values int, err error) {
	if err := e.Evaluate(b, out); err != nil {
		return 0, err
	}
	values = max(len(out.Values)/b.Len(), 1)
	return values, out.checkLengths(b, values)
}

// rowSize is the number of bytes in each observation of a well-formed batch.
func (b *Batch) rowSize() int { return len(b.Observations) / max(b.Len(), 1) }

// row returns one observation and its legal actions.
func (b *Batch) row(row int) (observation []byte, legal []int32) {
	size := b.rowSize()
	from, to := b.Span(row)
	return b.Observations[row*size:][:size], b.Legal[from:to]
}

// answer is one row of an Output.
type answer struct{ logProbs, probs, values []float32 }

func (o *Output) row(b *Batch, row, values int) answer {
	from, to := b.Span(row)
	return answer{o.LogProbs[from:to], o.Probs[from:to], o.Values[row*values:][:values]}
}

func (a answer) copyFrom(source answer) {
	copy(a.logProbs, source.logProbs)
	copy(a.probs, source.probs)
	copy(a.values, source.values)
}
