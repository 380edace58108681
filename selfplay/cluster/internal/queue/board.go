package queue

import (
	"context"
	"encoding/json"
	"errors"
	"slices"
	"strings"
	"sync"

	"github.com/nats-io/nats.go/jetstream"

	"github.com/gry/gry/selfplay/cluster/internal/link"
)

const (
	boardBucket    = "gry"
	boardStream    = "KV_" + boardBucket
	boardSubjects  = "$KV." + boardBucket + "."
	mostBoardBytes = 16 << 20
)

// Board is the bucket that lists runs and workers. It is polled, not watched,
// so that it may vanish and come back.
type Board struct {
	link   *link.Link
	mutex  sync.Mutex
	bucket jetstream.KeyValue
	stream jetstream.Stream
}

// NewBoard returns the board of a link, whether or not it exists yet.
func NewBoard(l *link.Link) *Board { return &Board{link: l} }

// use serialises requests, since a stream's handle caches its answers.
func (b *Board) use(ctx context.Context, request func(context.Context) error) error {
	b.mutex.Lock()
	defer b.mutex.Unlock()
	return link.Once(ctx, func(ctx context.Context) (err error) {
		if b.stream == nil {
			if b.bucket, err = b.link.JS.KeyValue(ctx, boardBucket); err != nil {
				return err
			}
			if b.stream, err = b.link.JS.Stream(ctx, boardStream); err != nil {
				return err
			}
		}
		if err = request(ctx); errors.Is(err, jetstream.ErrNoStreamResponse) {
			b.stream = nil // the next request learns whether it is gone
		}
		return err
	})
}

func (b *Board) config(replicas int) jetstream.KeyValueConfig {
	return jetstream.KeyValueConfig{
		Bucket: boardBucket, Description: "gry's runs and workers", TTL: Lease, MaxBytes: mostBoardBytes,
		Storage: b.link.Storage, Replicas: replicas,
	}
}

// replicate spreads a board that was made when the cluster had too few servers.
func (b *Board) replicate(ctx context.Context) {
	b.link.Trouble(b.use(ctx, func(ctx context.Context) error {
		return b.link.Replicated(ctx, func(replicas int) (err error) {
			if b.stream.CachedInfo().Config.Replicas < replicas {
				_, err = b.link.JS.UpdateKeyValue(ctx, b.config(replicas))
			}
			return err
		})
	}))
}

func (b *Board) create(ctx context.Context) error {
	return b.link.Replicated(ctx, func(replicas int) error {
		_, err := b.link.JS.CreateKeyValue(ctx, b.config(replicas))
		if errors.Is(err, jetstream.ErrBucketExists) {
			return nil
		}
		return err
	})
}

func (b *Board) put(ctx context.Context, key string, value any) error {
	data, err := json.Marshal(value)
	if err != nil {
		return err
	}
	return b.use(ctx, func(ctx context.Context) error {
		_, err := b.bucket.Put(ctx, key, data)
		return err
	})
}

func (b *Board) get(ctx context.Context, key string, value any) error {
	return b.use(ctx, func(ctx context.Context) error {
		entry, err := b.bucket.Get(ctx, key)
		if err != nil {
			return err
		}
		return json.Unmarshal(entry.Value(), value)
	})
}

// list returns the last parts of the keys under a prefix, sorted.
func (b *Board) list(ctx context.Context, prefix string) (names []string, err error) {
	err = b.use(ctx, func(ctx context.Context) error {
		info, err := b.stream.Info(ctx, jetstream.WithSubjectFilter(boardSubjects+prefix+"*"))
		if err != nil {
			return err
		}
		for subject := range info.State.Subjects {
			names = append(names, strings.TrimPrefix(subject, boardSubjects+prefix))
		}
		return nil
	})
	if errors.Is(err, jetstream.ErrBucketNotFound) || errors.Is(err, jetstream.ErrStreamNotFound) {
		err = nil
	}
	slices.Sort(names)
	return names, err
}

// remove leaves no marker, which list would take for a key. What it misses expires.
func (b *Board) remove(ctx context.Context, pattern string) {
	_ = b.use(ctx, func(ctx context.Context) error {
		return b.stream.Purge(ctx, jetstream.WithPurgeSubject(boardSubjects+pattern))
	})
}

// Runs lists the runs whose coordinators have been heard of within a Lease.
func (b *Board) Runs(ctx context.Context) (ids []ID, err error) {
	names, err := b.list(ctx, runKeys)
	for _, name := range names {
		ids = append(ids, ID(name))
	}
	return ids, err
}

// Notice returns a run's.
func (b *Board) Notice(ctx context.Context, id ID) (n Notice, err error) {
	err = b.get(ctx, id.key(), &n)
	return n, err
}
