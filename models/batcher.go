package models

import (
	"errors"
	"math"
	"sync"
	"time"
)

const defaultBatcherRows = 256

// BatcherConfig says when a [Batcher] calls its evaluator.
type BatcherConfig struct {
	// MaxRows is the most rows in one call. Below 1 it means 256.
	MaxRows int
	// MaxWait is how long a batch that is not full waits for more rows. Even at
	// 0, rows gather while the call before them runs.
	MaxWait time.Duration
}

// Batcher is an [Evaluator] that merges the batches of concurrent callers, for
// an evaluator with a high cost for each call. It makes one call at a time, on
// one of the callers' goroutines, so there is nothing to close.
type Batcher struct {
	inner  Evaluator
	config BatcherConfig
	// observationSize is 0 if inner does not tell its shape.
	observationSize, actions int

	mutex sync.Mutex
	open  *mergedCall // the one that takes rows, if any

	turn  chan struct{} // held during a call; guards batch and out
	batch Batch
	out   Output
}

// request is rows [from, to) of a caller's batch.
type request struct {
	batch    *Batch
	out      *Output
	from, to int
}

// mergedCall is one call of the evaluator. The caller that opened it runs it.
type mergedCall struct {
	requests   []request
	rows       int
	full, done chan struct{}
	err        error
	panicked   any
}

// NewBatcher returns a batcher in front of e.
func NewBatcher(e Evaluator, cfg BatcherConfig) *Batcher {
	if cfg.MaxRows < 1 {
		cfg.MaxRows = defaultBatcherRows
	}
	m := &Batcher{inner: e, config: cfg, actions: math.MaxInt32, turn: make(chan struct{}, 1)}
	if shape, ok := ConfigOf(e); ok {
		m.observationSize, m.actions = shape.observationSize(), shape.Actions
	}
	return m
}

// Unwrap returns the evaluator behind the batcher.
func (m *Batcher) Unwrap() Evaluator { return m.inner }

// ValuesIgnoreLegal passes on what the evaluator behind the batcher declares.
func (m *Batcher) ValuesIgnoreLegal() bool { return ValuesIgnoreLegal(m.inner) }

// Evaluate returns when b's rows have been answered. An error or a panic of the
// evaluator reaches every caller that had rows in that call.
func (m *Batcher) Evaluate(b *Batch, out *Output) error {
	size := m.observationSize
	if size == 0 {
		size = b.rowSize()
	}
	if err := b.check(size, m.actions); err != nil {
		return err
	}
	out.Resize(b, 0)
	for from := 0; from < b.Len(); from += m.config.MaxRows {
		call, opened := m.join(request{b, out, from, min(from+m.config.MaxRows, b.Len())})
		if opened {
			m.run(call)
		}
		<-call.done
		if call.panicked != nil {
			panic(call.panicked)
		}
		if call.err != nil {
			return call.err
		}
	}
	return nil
}

// join adds r to the open call, or to a new one if it does not fit there.
func (m *Batcher) join(r request) (call *mergedCall, opened bool) {
	m.mutex.Lock()
	defer m.mutex.Unlock()
	call, rows := m.open, r.to-r.from
	if call != nil && (call.rows+rows > m.config.MaxRows || call.requests[0].batch.rowSize() != r.batch.rowSize()) {
		m.seal(call)
	}
	if m.open == nil {
		m.open, opened = &mergedCall{full: make(chan struct{}), done: make(chan struct{})}, true
	}
	call = m.open
	call.requests = append(call.requests, r)
	call.rows += rows
	if call.rows == m.config.MaxRows {
		m.seal(call)
	}
	return call, opened
}

// seal stops call from taking rows. The mutex is held.
func (m *Batcher) seal(call *mergedCall) {
	if m.open == call {
		m.open = nil
		close(call.full)
	}
}

func (m *Batcher) run(call *mergedCall) {
	if m.config.MaxWait > 0 {
		select {
		case <-call.full:
		case <-time.After(m.config.MaxWait):
		}
	}
	m.turn <- struct{}{}
	m.mutex.Lock()
	m.seal(call)
	m.mutex.Unlock()
	defer func() {
		panicked := recover()
		call.panicked = panicked
		<-m.turn
		close(call.done)
		if panicked != nil {
			panic(panicked) // from here, so that the evaluator is still on the stack
		}
	}()
	call.err = errEvaluatorExited // stays after a runtime.Goexit
	call.err = m.answer(call.requests)
}

var errEvaluatorExited = errors.New("the evaluator ended its goroutine without an answer")

func (m *Batcher) answer(requests []request) error {
	m.batch.Reset()
	for _, r := range requests {
		for row := r.from; row < r.to; row++ {
			m.batch.Append(r.batch.row(row))
		}
	}
	values, err := evaluateShaped(m.inner, &m.batch, &m.out)
	if err != nil {
		return err
	}
	next := 0
	for _, r := range requests {
		if r.from == 0 {
			r.out.Resize(r.batch, values)
		} else if err := r.out.checkLengths(r.batch, values); err != nil {
			return err // the number of values changed between two parts of a batch
		}
		for row := r.from; row < r.to; row++ {
			r.out.row(r.batch, row, values).copyFrom(m.out.row(&m.batch, next, values))
			next++
		}
	}
	return nil
}
