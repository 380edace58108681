package queue

import (
	"context"
	"errors"
	"slices"

	"github.com/nats-io/nats.go"

	"github.com/gry/gry/selfplay/cluster/internal/link"
)

// RemoveStale removes what killed coordinators have left: the runs that are not in the
// registry and do not answer. If eager, it does not wait for the key of a run that
// nobody listens for to expire. A coordinator that was only away puts its run back.
func (r *Registry) RemoveStale(ctx context.Context, eager bool) {
	listed, err := r.Runs(ctx)
	if err != nil {
		return
	}
	for id := range r.stored(ctx) {
		expired := !slices.Contains(listed, id)
		if !expired && !eager {
			continue
		}
		err := link.Once(ctx, func(ctx context.Context) error {
			_, err := r.link.RequestWithContext(ctx, id.results(), nil)
			return err
		})
		if errors.Is(err, nats.ErrNoResponders) || expired && errors.Is(err, context.DeadlineExceeded) {
			_ = r.clear(ctx, id) // the next call tries again
		}
	}
}

func (r *Registry) stored(ctx context.Context) map[ID]bool {
	ctx, cancel := context.WithTimeout(ctx, link.Timeout)
	defer cancel()
	ids := map[ID]bool{}
	for name := range r.link.JS.StreamNames(ctx).Name() {
		if match := streamName.FindStringSubmatch(name); match != nil {
			ids[ID(match[1])] = true
		}
	}
	return ids
}

// clear removes all of a run.
func (r *Registry) clear(ctx context.Context, id ID) error {
	r.remove(ctx, id.key())
	err := link.Once(ctx, func(ctx context.Context) error { return id.remove(ctx, r.link) })
	r.remove(ctx, id.workerKeys()+"*")
	return err
}
