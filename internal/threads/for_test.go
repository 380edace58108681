package threads

import (
	"fmt"
	"io"
	"runtime"
	"slices"
	"sync"
	"sync/atomic"
	"testing"
	"testing/synctest"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

func needTwoCores(t *testing.T) {
	if min(runtime.GOMAXPROCS(0), runtime.NumCPU()) < 2 {
		t.Skip("helpers need a second core")
	}
}

func TestForRunsEachTaskOnceAndLeavesNoGoroutine(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		var pool Pool
		for _, threads := range []int{0, 1, 2, 32, 3} {
			pool.SetThreads(threads)
			for n := range 200 {
				calls := make([]int, n)
				For(threads, n, func(i int) { calls[i]++ })
				pool.For(n, func(i int) { calls[i]++ })
				require.Equal(t, slices.Repeat([]int{2}, n), calls)
			}
		}
	})
}

func TestAPoolKeepsToItsLimitAsItChanges(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		var pool Pool
		for _, threads := range []int{8, 1, 2, 5, 2} {
			pool.SetThreads(threads)
			start := time.Now()
			pool.For(40, func(int) { time.Sleep(time.Second) })
			rounds := (40 + pool.Threads() - 1) / pool.Threads()
			assert.Equal(t, time.Duration(rounds)*time.Second, time.Since(start))
			assert.LessOrEqual(t, pool.Threads(), threads)
		}
	})
}

// onBothThreads runs one task on the caller and one on a helper.
func onBothThreads(onCaller, onHelper func()) {
	var started sync.WaitGroup
	started.Add(2)
	For(2, 2, func(int) {
		started.Done()
		started.Wait()
		callers := make([]uintptr, 1)
		runtime.Callers(4, callers) // above this task and loop.work
		if frame, _ := runtime.CallersFrames(callers).Next(); frame.Function == "runtime.goexit" {
			onHelper()
		} else {
			onCaller()
		}
	})
}

func failInTask() { panic(io.EOF) }

func TestAHelpersPanicReachesTheCallerWithItsStack(t *testing.T) {
	needTwoCores(t)
	caught := func(task func()) (err error) {
		defer func() { err, _ = recover().(error) }()
		onBothThreads(func() {}, task)
		return nil
	}
	err := caught(failInTask)
	require.ErrorIs(t, err, io.EOF)
	assert.ErrorContains(t, err, "failInTask")
	assert.ErrorContains(t, caught(runtime.Goexit), "ended its goroutine")
}

func TestTheCallersPanicWaitsForRunningTasks(t *testing.T) {
	needTwoCores(t)
	synctest.Test(t, func(t *testing.T) {
		var ended atomic.Bool
		assert.PanicsWithValue(t, io.EOF, func() {
			onBothThreads(failInTask, func() {
				time.Sleep(time.Second)
				ended.Store(true)
			})
		})
		assert.True(t, ended.Load())
	})
}

// BenchmarkBarrier times a loop in which each of two threads has one empty task.
func BenchmarkBarrier(b *testing.B) {
	var pool Pool
	pool.SetThreads(2)
	if pool.Threads() < 2 {
		b.Skip("helpers need a second core")
	}
	for _, reused := range []bool{true, false} {
		b.Run(fmt.Sprintf("pool=%t", reused), func(b *testing.B) {
			var arrived atomic.Int64
			meet := func(int) {
				for arrived.Add(1); arrived.Load()%2 != 0; {
				}
			}
			for b.Loop() {
				if reused {
					pool.For(2, meet)
				} else {
					For(2, 2, meet)
				}
			}
		})
	}
}
