package threads

import (
	"context"
	"sync/atomic"

	"golang.org/x/sync/errgroup"
)

// Each runs n tasks on so many workers, started in order, until one fails or
// panics, or ctx ends. A task is told its worker's number, for scratch space.
func Each(ctx context.Context, workers, n int, task func(ctx context.Context, worker, i int) error) error {
	var next atomic.Int64
	group, running := errgroup.WithContext(ctx)
	for worker := range min(workers, n) {
		group.Go(func() error {
			for i := int(next.Add(1) - 1); i < n && running.Err() == nil; i = int(next.Add(1) - 1) {
				if err := Catch(func() error { return task(running, worker, i) }); err != nil {
					return err
				}
			}
			return nil
		})
	}
	if err := group.Wait(); err != nil {
		return err
	}
	return ctx.Err()
}
