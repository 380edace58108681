package models

import (
	"errors"
	"math"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

type evaluatorFunc func(b *Batch, out *Output) error

func (f evaluatorFunc) Evaluate(b *Batch, out *Output) error { return f(b, out) }

// spoiled changes e's answers.
func spoiled(e Evaluator, spoil func(*Output)) Evaluator {
	return evaluatorFunc(func(b *Batch, out *Output) error {
		err := e.Evaluate(b, out)
		spoil(out)
		return err
	})
}

var (
	oddRows     = workload{"odd", odd, 0.5, 0.2}
	errMockDown = errors.New("the device is down")

	wrappers = map[string]func(Evaluator) Evaluator{
		"cache":   func(e Evaluator) Evaluator { return NewCache(e, 1<<20) },
		"batcher": func(e Evaluator) Evaluator { return NewBatcher(e, BatcherConfig{}) },
	}
	wrongLengths = map[string]func(*Output){
		"0 LogProbs": func(o *Output) { o.LogProbs = nil },
		"1 Probs":    func(o *Output) { o.Probs = o.Probs[:1] },
		"0 Values":   func(o *Output) { o.Values = nil },
		"13 Values":  func(o *Output) { o.Values = append(o.Values, 0) },
	}
)

func TestCheckNamesWhatIsWrong(t *testing.T) {
	n, b := shaken(t, odd), oddRows.batch(4, 1)
	check := func(spoil func(*Output)) error { return answerOf(t, spoiled(n, spoil), b).Check(b, odd.Values) }
	require.NoError(t, check(func(o *Output) { o.LogProbs[1], o.Probs[1] = float32(math.Inf(-1)), 0 }))
	for cause, spoil := range wrongLengths {
		assert.ErrorContains(t, check(spoil), cause)
	}
	for _, bad := range []float32{float32(math.NaN()), float32(math.Inf(1))} {
		assert.ErrorIs(t, check(func(o *Output) { o.LogProbs[len(o.LogProbs)-1] = bad }), ErrNotFinite)
		assert.ErrorIs(t, check(func(o *Output) { o.Probs[0] = bad }), ErrNotFinite)
		assert.ErrorIs(t, check(func(o *Output) { o.Values[11] = -bad }), ErrNotFinite)
	}
	assert.EqualError(t, check(func(o *Output) { o.Values[7] = float32(math.NaN()) }),
		"the evaluator's answer is not finite: row 2 has value NaN")
}

func TestWrappersRefuseMalformedAnswersAndBatches(t *testing.T) {
	n, b := shaken(t, odd), oddRows.batch(4, 1)
	unreached := evaluatorFunc(func(*Batch, *Output) error { panic("reached") })
	for name, wrap := range wrappers {
		for cause, spoil := range wrongLengths {
			assert.ErrorContains(t, wrap(spoiled(n, spoil)).Evaluate(b, &Output{}), cause, name)
		}
		for _, bad := range []Batch{
			{Observations: []byte{1}},
			{Legal: []int32{1}},
			{Observations: []byte{1, 2, 3}, Legal: []int32{0, 0}, Ends: []int32{1, 2}},
			{Observations: []byte{1}, Legal: []int32{0}, Ends: []int32{2}},
			{Observations: []byte{1}, Legal: []int32{0}, Ends: []int32{-1}},
			{Observations: []byte{1, 2}, Legal: []int32{0}, Ends: []int32{1, 1}},
		} {
			assert.ErrorContains(t, wrap(unreached).Evaluate(&bad, &Output{}), "the batch", name)
		}
		out := answerOf(t, n, b)
		require.NoError(t, wrap(unreached).Evaluate(&Batch{}, out))
		assert.NoError(t, out.Check(&Batch{}, odd.Values), name)
	}
}

func TestWrappersRefuseAChangingNumberOfValues(t *testing.T) {
	b, values := oddRows.batch(4, 1), 0
	growing := evaluatorFunc(func(b *Batch, out *Output) error {
		values++
		out.Resize(b, values)
		return nil
	})
	assert.ErrorContains(t, NewBatcher(growing, BatcherConfig{MaxRows: 2}).Evaluate(b, &Output{}), "Values")
	cache := NewCache(growing, 1<<20)
	answerOf(t, cache, rowsOf(b, 0, 2))
	assert.ErrorContains(t, cache.Evaluate(b, &Output{}), "Values")
}

func TestConfigOfLooksThroughWrappers(t *testing.T) {
	shape, ok := ConfigOf(NewCache(NewBatcher(shaken(t, odd), BatcherConfig{}), 0))
	assert.True(t, ok)
	assert.Equal(t, odd, shape)
	_, ok = ConfigOf(NewCache(evaluatorFunc(nil), 0))
	assert.False(t, ok)
}
