package actor

import (
	"context"
	"iter"
	"sync"

	"github.com/gry/gry/internal/threads"
)

// lookAhead is the number of jobs, for each worker, that may be started before an earlier one is consumed.
const lookAhead = 8

type task[J, T any] struct {
	job J
	// ctx holds the job's part of the Budget, until release.
	ctx     context.Context
	release func()
	result  T
	err     error
	done    chan struct{}
}

// Stream does jobs in parallel, and consumes their results in order on the
// calling goroutine. The jobs are made on a goroutine of their own, and share a
// [Budget]. Each worker calls newWorker once. It returns the error of the first
// job in order that fails, having consumed all before it, and only once every
// worker has stopped.
func Stream[J, T any](ctx context.Context, jobs iter.Seq[J], workers int,
	newWorker func() func(ctx context.Context, job J) (T, error), consume func(job J, result T) error,
) error {
	return StreamAhead(ctx, jobs, workers, lookAhead, newWorker, consume)
}

// StreamAhead is Stream with another lookAhead. A longer one keeps workers busy
// behind a slow job, and holds more results in memory.
func StreamAhead[J, T any](ctx context.Context, jobs iter.Seq[J], workers, ahead int,
	newWorker func() func(ctx context.Context, job J) (T, error), consume func(job J, result T) error,
) error {
	var running sync.WaitGroup
	defer running.Wait()
	ctx, cancel := context.WithCancel(ctx)
	defer cancel()

	workers = threads.Count(workers)
	todo, inOrder := make(chan *task[J, T]), make(chan *task[J, T], ahead*workers)
	budget := NewBudget(workers)
	var interruption error // read only after inOrder is closed
	running.Go(func() {
		defer close(inOrder)
		defer close(todo)
		for job := range jobs {
			t := &task[J, T]{job: job, done: make(chan struct{})}
			t.ctx, t.release = budget.Open(ctx)
			select {
			case inOrder <- t:
				todo <- t // workers drain todo even after a cancellation
			case <-ctx.Done():
				interruption = ctx.Err()
				return
			}
		}
	})
	for range workers {
		running.Go(func() { work(ctx, todo, newWorker) })
	}
	for t := range inOrder {
		<-t.done
		if t.err != nil {
			return t.err
		}
		if err := consume(t.job, t.result); err != nil {
			return err
		}
		t.release()
	}
	return interruption
}

func work[J, T any](ctx context.Context, todo <-chan *task[J, T], newWorker func() func(context.Context, J) (T, error)) {
	var do func(context.Context, J) (T, error)
	var failure error // a worker that has failed may be in any state, so it does no more
	for t := range todo {
		if failure == nil {
			failure = ctx.Err()
		}
		if failure == nil {
			failure = threads.Catch(func() (err error) {
				if do == nil {
					do = newWorker()
				}
				t.result, err = do(t.ctx, t.job)
				return err
			})
		}
		t.err = failure
		close(t.done)
	}
}
