package models

import (
	"runtime"
	"sync"
	"testing"
	"testing/synctest"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

// slowDevice takes a second for each call, and lists their rows. It has no lock,
// so the race detector checks that calls do not overlap.
type slowDevice struct {
	*Network
	calls []int
}

func (d *slowDevice) Evaluate(b *Batch, out *Output) error {
	d.calls = append(d.calls, b.Len())
	time.Sleep(time.Second)
	return d.Network.Evaluate(b, out)
}

// inOrder starts each caller once those before it are waiting, and waits for all.
func inOrder(callers int, call func(i int)) {
	var group sync.WaitGroup
	for i := range callers {
		group.Go(func() { call(i) })
		synctest.Wait()
	}
	group.Wait()
}

func TestABatcherMergesCallers(t *testing.T) {
	for name, c := range map[string]struct {
		config      BatcherConfig
		rows, calls []int
		took        time.Duration
	}{
		"a lone caller waits once":     {BatcherConfig{8, time.Minute}, []int{3}, []int{3}, 61 * time.Second},
		"a full batch does not wait":   {BatcherConfig{8, time.Minute}, []int{3, 4, 1}, []int{8}, time.Second},
		"rows that do not fit go next": {BatcherConfig{8, time.Minute}, []int{5, 5, 3}, []int{5, 8}, 2 * time.Second},
		"rows gather during a call":    {BatcherConfig{}, []int{1, 2, 3, 4}, []int{1, 9}, 2 * time.Second},
		"a long batch is split":        {BatcherConfig{MaxRows: 8}, []int{19}, []int{8, 8, 3}, 3 * time.Second},
	} {
		t.Run(name, func(t *testing.T) {
			synctest.Test(t, func(t *testing.T) {
				device, start := &slowDevice{Network: shaken(t, odd)}, time.Now()
				batcher := NewBatcher(device, c.config)
				inOrder(len(c.rows), func(i int) {
					b := oddRows.batch(c.rows[i], uint64(i))
					assert.Equal(t, answerOf(t, device.Network, b), answerOf(t, batcher, b))
				})
				assert.Equal(t, c.calls, device.calls)
				assert.Equal(t, c.took, time.Since(start))
			})
		})
	}
}

func TestAFailureReachesEveryCallerAndTheBatcherGoesOn(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		n, b := shaken(t, odd), oddRows.batch(1, 1)
		var behave evaluatorFunc
		batcher := NewBatcher(&behave, BatcherConfig{MaxWait: time.Second})
		call := func() error { return batcher.Evaluate(b, &Output{}) }

		behave = func(*Batch, *Output) error { return errMockDown }
		inOrder(3, func(int) { assert.ErrorIs(t, call(), errMockDown) })
		behave = func(*Batch, *Output) error { panic("broken") }
		inOrder(3, func(int) { assert.PanicsWithValue(t, "broken", func() { _ = call() }) })
		behave = func(*Batch, *Output) error { runtime.Goexit(); return nil }
		inOrder(3, func(int) { assert.ErrorIs(t, call(), errEvaluatorExited) })
		behave = n.Evaluate
		requireSameBits(t, answerOf(t, n, b), answerOf(t, batcher, b))
	})
}

func TestACallersBadRowsSpoilNoOthers(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		n, good, short, illegal := shaken(t, odd), oddRows.batch(2, 1), &Batch{}, &Batch{}
		short.Append([]byte{1}, []int32{0})
		illegal.Append(make([]byte, odd.observationSize()), []int32{int32(odd.Actions)})
		// The first evaluator does not tell its shape.
		for bad, e := range map[*Batch]Evaluator{short: evaluatorFunc(n.Evaluate), illegal: n} {
			batcher, batches := NewBatcher(e, BatcherConfig{MaxWait: time.Second}), []*Batch{good, bad, good}
			inOrder(len(batches), func(i int) {
				assert.Equal(t, batches[i] == bad, batcher.Evaluate(batches[i], &Output{}) != nil)
			})
		}
	})
}

func TestABatcherGivesEachOfManyCallersItsOwnRows(t *testing.T) {
	q := shaken(t, odd).quantize()
	batcher := NewBatcher(q, BatcherConfig{MaxRows: 16, MaxWait: 20 * time.Microsecond})
	var callers sync.WaitGroup
	for caller := range 16 {
		callers.Go(func() {
			for i := range 20 {
				b := oddRows.batch(1+(caller+i)%20, uint64(20*caller+i))
				assert.Equal(t, answerOf(t, q, b), answerOf(t, batcher, b))
			}
		})
	}
	callers.Wait()
	require.Nil(t, batcher.open)
}
