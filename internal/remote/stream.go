package remote

import (
	"context"
	"iter"
	"sync"
	"time"
)

const (
	// jobsPerThread keeps one job waiting for each that is being done.
	jobsPerThread = 2
	// These bound the results that wait behind a late one.
	maxHeldBytes = 256 << 20
	maxHeldJobs  = 16 * MaxJobs
	// recountEvery is how soon a worker that joins is noticed.
	recountEvery = 100 * time.Millisecond
)

type task[J any] struct {
	job    J
	result []byte
	err    error
	done   bool
}

// Stream has the jobs done, and consumes each result once, in the jobs' order,
// on the calling goroutine. It returns the error of the first job in order that
// fails, having consumed all before it.
func Stream[J, T any](ctx context.Context, run Run, jobs iter.Seq[J], consume func(J, T) error) error {
	var running sync.WaitGroup
	defer running.Wait()
	ctx, cancel := context.WithCancel(ctx)
	defer cancel()
	next, stop := iter.Pull(jobs)
	defer stop()
	recount := time.NewTicker(recountEvery)
	defer recount.Stop()

	var tasks []*task[J]
	finished := make(chan *task[J], MaxJobs)
	for out, heldBytes := 0, 0; ; {
		for out < min(jobsPerThread*max(run.Threads(), 1), MaxJobs) && heldBytes < maxHeldBytes && len(tasks) < maxHeldJobs {
			job, ok := next()
			if !ok {
				break
			}
			data, err := Encode(job)
			if err != nil {
				return err
			}
			t := &task[J]{job: job}
			tasks, out = append(tasks, t), out+1
			running.Go(func() {
				t.result, t.err = run.Do(ctx, data)
				finished <- t
			})
		}
		if len(tasks) == 0 {
			return nil
		}
		select {
		case t := <-finished:
			t.done, out, heldBytes = true, out-1, heldBytes+len(t.result)
		case <-recount.C:
		case <-ctx.Done():
			return ctx.Err()
		}
		for ; len(tasks) > 0 && tasks[0].done; tasks[0], tasks = nil, tasks[1:] {
			heldBytes -= len(tasks[0].result)
			if err := deliver(tasks[0], consume); err != nil {
				return err
			}
		}
	}
}

func deliver[J, T any](t *task[J], consume func(J, T) error) error {
	if t.err != nil {
		return t.err
	}
	var result T
	if err := Decode(t.result, &result); err != nil {
		return err
	}
	return consume(t.job, result)
}
