package threads

import (
	"fmt"
	"runtime"
	"runtime/debug"
	"sync/atomic"
	"time"
)

const (
	// maxSpin is how long a thread polls before it gives up its core. Getting
	// the core back takes about as long.
	maxSpin = 250 * time.Microsecond
	// maxPolls ends a spin under a fake clock too.
	maxPolls = 1 << 13
)

// For runs task(0) to task(n-1), started in that order, on up to so many
// threads and no more than there are cores. The caller is one of them, and
// waits for no helper that has not started a task. So it may run every task
// itself, and no task may wait for a later one.
//
// A panic skips the tasks not yet started, and reaches the caller once the
// others have ended. One from a helper arrives as an error that wraps the
// cause and has the original stack in its message.
func For(threads, n int, task func(i int)) {
	var p Pool
	p.SetThreads(threads)
	p.run(n, task, true)
}

// Pool runs short parallel loops in quick succession. Its helpers poll briefly
// for the next loop and then exit, so it needs no closing. The zero value has
// one thread.
type Pool struct {
	threads atomic.Int64
	helpers atomic.Int64 // goroutines alive, whether or not they have had a core
	current atomic.Pointer[loop]
}

// SetThreads sets the limit for later loops. Any goroutine may call it at any time.
func (p *Pool) SetThreads(n int) { p.threads.Store(int64(n)) }

// Threads is the limit, or the number of cores if that is less.
func (p *Pool) Threads() int {
	return max(min(int(p.threads.Load()), Cores()), 1)
}

// Cores is how many threads can run at once.
func Cores() int { return min(runtime.GOMAXPROCS(0), runtime.NumCPU()) }

// For is the package's For, on the pool's threads. Calls must not overlap.
func (p *Pool) For(n int, task func(i int)) { p.run(n, task, false) }

func (p *Pool) run(n int, task func(i int), last bool) {
	threads := p.Threads()
	if min(threads, n) <= 1 {
		for i := range n {
			task(i)
		}
		return
	}
	l := &loop{task: task, n: int64(n), maxHelpers: int64(threads - 1), last: last, done: make(chan struct{})}
	l.unfinished.Store(l.n)
	p.current.Store(l)
	for p.addHelper(min(l.maxHelpers, l.n-1)) {
		go p.help()
	}
	defer l.wait()
	l.work(false)
}

func (p *Pool) addHelper(limit int64) bool {
	for count := p.helpers.Load(); count < limit; count = p.helpers.Load() {
		if p.helpers.CompareAndSwap(count, count+1) {
			return true
		}
	}
	return false
}

// help works on each loop in turn, until none comes or the helper is one too many.
func (p *Pool) help() {
	var l *loop
	defer func() {
		p.helpers.Add(-1)
		// A loop that began just now counted on this helper.
		next := p.current.Load()
		if next != l && p.addHelper(next.maxHelpers) {
			go p.help()
		}
	}()
	for spin(func() bool { return p.current.Load() != l }) {
		l = p.current.Load()
		if l.joined.Add(1) > l.maxHelpers {
			return
		}
		l.work(true)
		if l.last || l.parked.Load() {
			return // a parked caller wakes soonest on this core
		}
	}
}

// spin polls for a short time, and reports whether ready came true.
func spin(ready func() bool) bool {
	start := time.Now()
	for polls := 0; !ready(); polls++ {
		if polls == maxPolls || time.Since(start) > maxSpin {
			return false
		}
	}
	return true
}

// loop is one call of For.
type loop struct {
	task          func(i int)
	n, maxHelpers int64
	last          bool // no loop follows, so helpers need not poll
	done          chan struct{}

	next, unfinished, joined atomic.Int64
	parked                   atomic.Bool
	failure                  atomic.Pointer[taskPanic]
}

// work runs tasks until all have been started.
func (l *loop) work(helper bool) {
	taken, returned := int64(0), false
	defer func() {
		if !returned { // a panic, or runtime.Goexit
			taken += max(l.n-l.next.Swap(l.n), 0)
			if helper {
				l.failure.CompareAndSwap(nil, &taskPanic{cause: recover(), stack: debug.Stack()})
			}
		}
		if taken > 0 && l.unfinished.Add(-taken) == 0 {
			close(l.done)
		}
	}()
	for i := l.next.Add(1) - 1; i < l.n; i = l.next.Add(1) - 1 {
		taken++
		l.task(int(i))
	}
	returned = true
}

// wait returns when every task has ended, and passes a helper's panic on.
func (l *loop) wait() {
	if !spin(func() bool { return l.unfinished.Load() == 0 }) {
		l.parked.Store(true)
		<-l.done
	}
	failure := l.failure.Load()
	if failure != nil {
		panic(failure)
	}
}

// taskPanic carries a panic from a helper to the caller.
type taskPanic struct {
	cause any // nil after runtime.Goexit
	stack []byte
}

func (p *taskPanic) Error() string {
	if p.cause == nil {
		return fmt.Sprintf("a task ended its goroutine\n\n%s", p.stack)
	}
	return fmt.Sprintf("%v\n\n%s", p.cause, p.stack)
}

func (p *taskPanic) Unwrap() error {
	err, _ := p.cause.(error)
	return err
}
