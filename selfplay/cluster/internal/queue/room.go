package queue

import (
	"context"
	"fmt"
	"sync"
	"time"

	"github.com/nats-io/nats.go/jetstream"

	"github.com/gry/gry/internal/input"
	"github.com/gry/gry/selfplay/cluster/internal/link"
)

// storedSize bounds what a stream counts for a body of this size, in one message or as an object.
func storedSize(l *link.Link, size int) int64 {
	const perChunk, perObject = 128, 1024 // subjects, headers and the server's own records
	return int64(size + (size/payloadLimit(l, maxChunk)+1)*perChunk + perObject)
}

func mebibytes(size int64) string { return fmt.Sprintf("%.1f MiB", float64(size)/(1<<20)) }

func updateStream(ctx context.Context, l *link.Link, config jetstream.StreamConfig) error {
	config.Metadata = nil // the server's own, which only lengthens the request
	_, err := l.JS.UpdateStream(ctx, config)
	return err
}

// grow doubles the limit of a stream that had no room for size bytes. Where
// that is refused, the sender can wait for room, unless even the empty stream
// cannot hold so much: only that error is caused by input.
func grow(ctx context.Context, l *link.Link, name string, size, ceiling int64) error {
	stream, err := l.JS.Stream(ctx, name)
	if err != nil {
		return err
	}
	config := stream.CachedInfo().Config
	had := config.MaxBytes
	if had >= ceiling {
		return nil
	}
	config.MaxBytes = min(2*max(had, size), ceiling)
	if err = updateStream(ctx, l, config); !link.Limited(err) || size <= had {
		return err
	}
	config.MaxBytes = size
	if err = updateStream(ctx, l, config); !link.Limited(err) {
		return err
	}
	err = input.Errorf("JetStream has no room for %s of jobs and results: %w", mebibytes(size), link.Explain(err))
	if config.Replicas > 1 {
		err = fmt.Errorf("%w; or give --replicas 1", err)
	}
	return err
}

// room is the limit of one of a run's streams. Only the coordinator raises it,
// since a late update by another would lower it, and drop messages.
type room struct {
	stream  string
	ceiling int64

	mutex sync.Mutex
	tried time.Time
}

// makeRoom grows a stream once for all the senders that found it full together.
// It fails the run if so many bytes can never be stored.
func (r *Run) makeRoom(m *room, size int64) {
	m.mutex.Lock()
	defer m.mutex.Unlock()
	if time.Since(m.tried) < link.RetryDelay/2 {
		return
	}
	err := link.Once(r.ctx, func(ctx context.Context) error {
		return grow(ctx, r.link, m.stream, size, m.ceiling)
	})
	m.tried = time.Now()
	if input.Caused(err) {
		r.fail(err)
	} else {
		r.link.Warn(err)
	}
}
