package queue

import (
	"context"
	"errors"
	"slices"

	"github.com/nats-io/nats.go"

	"github.com/gry/gry/selfplay/cluster/internal/link"
)

// Sweep removes what killed coordinators have left: the runs that are off the
// board and do not answer. If eager, it does not wait for the key of a run that
// nobody listens for to expire. A coordinator that was only away puts its run back.
func (b *Board) Sweep(ctx context.Context, eager bool) {
	listed, err := b.Runs(ctx)
	if err != nil {
		return
	}
	for id := range b.stored(ctx) {
		expired := !slices.Contains(listed, id)
		if !expired && !eager {
			continue
		}
		err := link.Once(ctx, func(ctx context.Context) error {
			_, err := b.link.RequestWithContext(ctx, id.results(), nil)
			return err
		})
		if errors.Is(err, nats.ErrNoResponders) || expired && errors.Is(err, context.DeadlineExceeded) {
			_ = b.clear(ctx, id) // the next sweep tries again
		}
	}
}

func (b *Board) stored(ctx context.Context) map[ID]bool {
	ctx, cancel := context.WithTimeout(ctx, link.Timeout)
	defer cancel()
	ids := map[ID]bool{}
	for name := range b.link.JS.StreamNames(ctx).Name() {
		if match := streamName.FindStringSubmatch(name); match != nil {
			ids[ID(match[1])] = true
		}
	}
	return ids
}

// clear removes all of a run.
func (b *Board) clear(ctx context.Context, id ID) error {
	b.remove(ctx, id.key())
	err := link.Once(ctx, func(ctx context.Context) error { return id.remove(ctx, b.link) })
	b.remove(ctx, id.workerKeys()+"*")
	return err
}
